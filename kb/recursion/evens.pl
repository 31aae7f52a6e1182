% Keep the even numbers: two recursive clauses, each with its guard.

even(N) :- N mod 2 =:= 0.
odd(N) :- N mod 2 =:= 1.
small(N) :- N < 5.

pos(evens([2],[2])).
pos(evens([7,3],[])).
pos(evens([1,8],[8])).
pos(evens([6,5,4],[6,4])).
pos(evens([9,10,3],[10])).
pos(evens([4,8,1,2],[4,8,2])).
pos(evens([3,6,7,12,5],[6,12])).
pos(evens([14,1,9,2,8,11],[14,2,8])).

neg(evens([4,4],[4])).
neg(evens([1,2],[1,2])).
neg(evens([6],[])).
