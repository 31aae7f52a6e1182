% Sorting with two recursive calls, from eight lists.

split(Pivot,List,Less,Rest) :- partition(>(Pivot),List,Less,Rest).
join(Front,Back,List) :- append(Front,Back,List).

pos(quicksort([4],[4])).
pos(quicksort([7,2],[2,7])).
pos(quicksort([5,9,1],[1,5,9])).
pos(quicksort([3,8,6],[3,6,8])).
pos(quicksort([6,2,9,4],[2,4,6,9])).
pos(quicksort([8,1,5,3],[1,3,5,8])).
pos(quicksort([5,7,2,9,1],[1,2,5,7,9])).
pos(quicksort([4,9,3,6,1,8],[1,3,4,6,8,9])).
