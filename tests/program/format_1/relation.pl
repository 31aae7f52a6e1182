% Rules for path/2, learned by ilp.
% They prove 10 of 10 positives and 0 of 26 negatives.
% Closed world: every other tuple over the arguments' types was taken as negative.

:- table path/2.

% covers 6 positives, 0 negatives
path(A,B) :- edge(A,B).

% covers 4 positives, 0 negatives
path(A,B) :- edge(A,C), path(C,B).
