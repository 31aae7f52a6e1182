% Reversal from six unrelated lists.

add_last(List,X,Longer) :- append(List,[X],Longer).

pos(backwards([a,b],[b,a])).
pos(backwards([c,a,d],[d,a,c])).
pos(backwards([e,e,f],[f,e,e])).
pos(backwards([b,d,c,a],[a,c,d,b])).
pos(backwards([f,a,b,e,c],[c,e,b,a,f])).
pos(backwards([d,c,f,b,a,e],[e,a,b,f,c,d])).

neg(backwards([a,b,c],[a,b,c])).
neg(backwards([a,b,c],[c,a,b])).
neg(backwards([d,e],[e])).
