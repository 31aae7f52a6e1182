% Rules for by_post/1, learned by ilp.
% They prove 43 of 43 positives and 0 of 77 negatives.

:- _ = learned([(by_post)/1], [kind(relation), optional((fragile)/1), covers([c2abeaa=43/43])]).

% These have so few facts that other data may have none.
:- predicate_property(fragile(_), defined) -> true ; dynamic((fragile)/1).

% covers 43 positives, 0 negatives
by_post(A) :- predicted_by_post(A,B), B > 0.5.

% the probability, from the sum of the points
predicted_by_post(A,B) :-
    by_post_any_1(A),
    aggregate_all(sum(C),by_post_points(A,C),D),
    B is 1 / (1 + exp(-D)).

% The points, heaviest first. Each clause that holds adds its last argument to the log-odds.
by_post_points(_,-5.56).
by_post_points(A,4.147) :- once((weight(A,B), B =< 20)), \+ fragile(A).
by_post_points(A,4.038) :- once((weight(A,B), B =< 20)), \+ (weight(A,C), C =< 2), \+ fragile(A).
by_post_points(A,3.716) :-
    once((weight(A,B), B =< 20)),
    \+ weight(A,15),
    \+ weight(A,11),
    \+ fragile(A).

% helper: covers no example by itself
by_post_any_1(A) :- nonvar(A), !.
by_post_any_1(A) :- distinct(A,van(A,_)).
