% The 20 other pairs of distinct nodes.

neg(path(1,4)).
neg(path(2,1)).
neg(path(2,3)).
neg(path(2,4)).
neg(path(2,5)).
neg(path(2,6)).
neg(path(3,1)).
neg(path(3,2)).
neg(path(3,4)).
neg(path(4,1)).
neg(path(4,3)).
neg(path(5,1)).
neg(path(5,2)).
neg(path(5,3)).
neg(path(5,4)).
neg(path(5,6)).
neg(path(6,1)).
neg(path(6,2)).
neg(path(6,3)).
neg(path(6,4)).
