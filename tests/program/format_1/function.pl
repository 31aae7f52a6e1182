% Rules for past/2, learned by ilp.
% Their first answer is right for 95 of 95 examples and wrong for 0.
% The target was read as a function: any other output for an example's input is wrong.

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([s,e,e],A) :- !, A = [s,a,w].

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([r,e,p,l,y],A) :- !, A = [r,e,p,l,i,e,d].

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([g,o],A) :- !, A = [w,e,n,t].

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([e,n,v,y],A) :- !, A = [e,n,v,i,e,d].

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([e,a,t],A) :- !, A = [a,t,e].

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([d,e,n,y],A) :- !, A = [d,e,n,i,e,d].

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([c,o,p,y],A) :- !, A = [c,o,p,i,e,d].

% answers first for 1 example rightly, 0 wrongly; needs mode past(+,?)
past([c,l,i,m,b],A) :- !, A = [c,l,i,m,b,e,d].

% answers first for 2 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(A,C,[d,y]), split(D,C,[d,i,e,d]), !, B = D.

% answers first for 3 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(C,A,[b,e,d]), split(A,_,[b]), !, B = C.

% answers first for 3 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(A,C,[e,e,p]), split(D,C,[e,p,t]), !, B = D.

% answers first for 4 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(C,A,[p,e,d]), split(A,_,[o,p]), !, B = C.

% answers first for 4 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(C,A,[g,e,d]), split(A,_,[g]), !, B = C.

% answers first for 5 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(A,C,[r,y]), split(D,C,[r,i,e,d]), !, B = D.

% answers first for 20 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(C,A,[d]), split(A,_,[e]), !, B = C.

% answers first for 46 examples rightly, 0 wrongly; needs mode past(+,?)
past(A,B) :- split(C,A,[e,d]), !, B = C.
