% The sum of a list, from positives alone: any other output is wrong.

add(X,Y,Z) :- Z is X+Y.
multiply(X,Y,Z) :- Z is X*Y.

pos(sum([7],7)).
pos(sum([3,4],7)).
pos(sum([9,2],11)).
pos(sum([5,1,8],14)).
pos(sum([6,6,3],15)).
pos(sum([2,9,4,1],16)).
pos(sum([8,3,5,7,2],25)).
pos(sum([1,1,6,4,9,5],26)).
