% A directed graph, and its ten paths as the positive examples.

edge(1,2).
edge(1,3).
edge(3,6).
edge(4,2).
edge(4,6).
edge(6,5).

pos(path(1,2)).
pos(path(1,3)).
pos(path(1,5)).
pos(path(1,6)).
pos(path(3,5)).
pos(path(3,6)).
pos(path(4,2)).
pos(path(4,5)).
pos(path(4,6)).
pos(path(6,5)).
