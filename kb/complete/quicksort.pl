% Two recursive calls, from a complete table: every list of up to four different digits, sorted.

empty([]).

split([Head|Tail], Head, Tail).

divide(_, [], [], []).
divide(Pivot, [X|Xs], [X|Low], High) :- X < Pivot, divide(Pivot, Xs, Low, High).
divide(Pivot, [X|Xs], Low, [X|High]) :- X >= Pivot, divide(Pivot, Xs, Low, High).

join([], X, Ys, [X|Ys]).
join([Z|Zs], X, Ys, [Z|Rest]) :- join(Zs, X, Ys, Rest).

pos(quicksort([],[])). pos(quicksort([1],[1])). pos(quicksort([2],[2])). pos(quicksort([3],[3])).
pos(quicksort([4],[4])). pos(quicksort([1,2],[1,2])). pos(quicksort([1,3],[1,3])).
pos(quicksort([1,4],[1,4])). pos(quicksort([2,1],[1,2])). pos(quicksort([2,3],[2,3])).
pos(quicksort([2,4],[2,4])). pos(quicksort([3,1],[1,3])). pos(quicksort([3,2],[2,3])).
pos(quicksort([3,4],[3,4])). pos(quicksort([4,1],[1,4])). pos(quicksort([4,2],[2,4])).
pos(quicksort([4,3],[3,4])). pos(quicksort([1,2,3],[1,2,3])). pos(quicksort([1,2,4],[1,2,4])).
pos(quicksort([1,3,2],[1,2,3])). pos(quicksort([1,3,4],[1,3,4])). pos(quicksort([1,4,2],[1,2,4])).
pos(quicksort([1,4,3],[1,3,4])). pos(quicksort([2,1,3],[1,2,3])). pos(quicksort([2,1,4],[1,2,4])).
pos(quicksort([2,3,1],[1,2,3])). pos(quicksort([2,3,4],[2,3,4])). pos(quicksort([2,4,1],[1,2,4])).
pos(quicksort([2,4,3],[2,3,4])). pos(quicksort([3,1,2],[1,2,3])). pos(quicksort([3,1,4],[1,3,4])).
pos(quicksort([3,2,1],[1,2,3])). pos(quicksort([3,2,4],[2,3,4])). pos(quicksort([3,4,1],[1,3,4])).
pos(quicksort([3,4,2],[2,3,4])). pos(quicksort([4,1,2],[1,2,4])). pos(quicksort([4,1,3],[1,3,4])).
pos(quicksort([4,2,1],[1,2,4])). pos(quicksort([4,2,3],[2,3,4])). pos(quicksort([4,3,1],[1,3,4])).
pos(quicksort([4,3,2],[2,3,4])). pos(quicksort([1,2,3,4],[1,2,3,4])).
pos(quicksort([1,2,4,3],[1,2,3,4])). pos(quicksort([1,3,2,4],[1,2,3,4])).
pos(quicksort([1,3,4,2],[1,2,3,4])). pos(quicksort([1,4,2,3],[1,2,3,4])).
pos(quicksort([1,4,3,2],[1,2,3,4])). pos(quicksort([2,1,3,4],[1,2,3,4])).
pos(quicksort([2,1,4,3],[1,2,3,4])). pos(quicksort([2,3,1,4],[1,2,3,4])).
pos(quicksort([2,3,4,1],[1,2,3,4])). pos(quicksort([2,4,1,3],[1,2,3,4])).
pos(quicksort([2,4,3,1],[1,2,3,4])). pos(quicksort([3,1,2,4],[1,2,3,4])).
pos(quicksort([3,1,4,2],[1,2,3,4])). pos(quicksort([3,2,1,4],[1,2,3,4])).
pos(quicksort([3,2,4,1],[1,2,3,4])). pos(quicksort([3,4,1,2],[1,2,3,4])).
pos(quicksort([3,4,2,1],[1,2,3,4])). pos(quicksort([4,1,2,3],[1,2,3,4])).
pos(quicksort([4,1,3,2],[1,2,3,4])). pos(quicksort([4,2,1,3],[1,2,3,4])).
pos(quicksort([4,2,3,1],[1,2,3,4])). pos(quicksort([4,3,1,2],[1,2,3,4])).
pos(quicksort([4,3,2,1],[1,2,3,4])).
