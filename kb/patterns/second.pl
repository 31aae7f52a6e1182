% A pattern that needs no recursion.

pos(second([a,b],b)).
pos(second([c,d,e],d)).
pos(second([f,a,c,b],a)).
pos(second([e,e,d],e)).
pos(second([b,c,f,a,d],c)).

neg(second([a,b],a)).
neg(second([c,d,e],e)).
