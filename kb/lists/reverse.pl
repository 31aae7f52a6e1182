% Reversal, given concatenation.
% There are no negatives: whatever is not listed for these lists is false.

append([],L,L).
append([H|T],L,[H|R]) :- append(T,L,R).

pos(reverse([],[])).
pos(reverse([a],[a])).
pos(reverse([b],[b])).
pos(reverse([c],[c])).
pos(reverse([a,a],[a,a])).
pos(reverse([a,b],[b,a])).
pos(reverse([a,c],[c,a])).
pos(reverse([b,a],[a,b])).
pos(reverse([b,b],[b,b])).
pos(reverse([b,c],[c,b])).
pos(reverse([c,a],[a,c])).
pos(reverse([c,b],[b,c])).
pos(reverse([a,b,b],[b,b,a])).
pos(reverse([a,b,c],[c,b,a])).
pos(reverse([a,c,b],[b,c,a])).
pos(reverse([b,a,c],[c,a,b])).
pos(reverse([b,b,a],[a,b,b])).
pos(reverse([b,c,a],[a,c,b])).
pos(reverse([c,a,b],[b,a,c])).
pos(reverse([c,b,a],[a,b,c])).
