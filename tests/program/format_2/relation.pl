edge(1,2).
edge(1,3).
edge(3,6).
edge(4,2).
edge(4,6).
edge(6,5).

% Rules for path/2, learned by ilp.
% They prove 10 of 10 positives and 0 of 26 negatives.
% Closed world: every other tuple over the arguments' types was taken as negative.

:- _ = learned([(path)/2], [kind(relation), standalone, covers([c756069=6/6, c907e4a=4/4])]).
:- table path/2.

% covers 6 positives, 0 negatives
path(A,B) :- edge(A,B).

% covers 4 positives, 0 negatives
path(A,B) :- edge(A,C), path(C,B).
