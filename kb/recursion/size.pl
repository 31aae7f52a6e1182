% The length of a list. No example is the tail of another, and none is empty.

next(N,M) :- M is N+1.
twice(N,M) :- M is 2*N.

pos(size([a],1)).
pos(size([b,c],2)).
pos(size([d,d],2)).
pos(size([e,a,b],3)).
pos(size([c,b,a,d],4)).
pos(size([a,e,e,b,f],5)).
pos(size([f,b,c,a,d,d,e],7)).

neg(size([a,b],1)).
neg(size([c],2)).
neg(size([a,b,c],4)).
