% An accumulator: the running totals of a list.

pos(totals([7],[7])).
pos(totals([6,28],[6,34])).
pos(totals([10,11],[10,21])).
pos(totals([18,29],[18,47])).
pos(totals([21,7,6,23,7,29],[21,28,34,57,64,93])).
pos(totals([10,1,12,14],[10,11,23,37])).
pos(totals([5,9],[5,14])).
pos(totals([11],[11])).
