% split(Word, Front, Back): Word is Front followed by Back, and neither is empty.

split([X,Y|Z], [X], [Y|Z]).
split([X|Y], [X|W], Z) :- split(Y, W, Z).
