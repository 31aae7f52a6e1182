% The last element of a list, with no background at all.
% There are no negatives: whatever is not listed for these lists is false.

pos(last([a],a)).
pos(last([b],b)).
pos(last([c],c)).
pos(last([a,a],a)).
pos(last([a,b],b)).
pos(last([a,c],c)).
pos(last([b,a],a)).
pos(last([b,b],b)).
pos(last([b,c],c)).
pos(last([c,a],a)).
pos(last([c,b],b)).
pos(last([a,b,b],b)).
pos(last([a,b,c],c)).
pos(last([a,c,b],b)).
pos(last([b,a,c],c)).
pos(last([b,b,a],a)).
pos(last([b,c,a],a)).
pos(last([c,a,b],b)).
pos(last([c,b,a],a)).
