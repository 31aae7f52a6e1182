% The relations of sibling_facts.pl, as a program.

sibling(X,Y) :- parent(P,X), parent(P,Y), X \== Y.

brother(X,Y) :- sibling(X,Y), male(X).
sister(X,Y) :- sibling(X,Y), female(X).
