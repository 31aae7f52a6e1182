:- use_module(library(plunit)).
:- use_module('../../prolog/ilp_measure').

measure_edge(a, b).
measure_edge(a, c).
measure_edge(b, c).
measure_first(X, Y) :- measure_edge(X, Y), !.

measure_plain:t(X) :- measure_edge(X, _).
measure_plain:t(X) :- measure_edge(_, X).

measure_list:(t(a, first) :- !).
measure_list:t(_, rest).

:- begin_tests(ilp_measure).

test(each_clause_answers_once, Ns == [[0], [0, 1], [1]]) :-
    number_clauses([measure_plain, t, 1], _),
    findall(Of, ( member(X, [a, b, c]), findall(N, measure_plain:ilp_numbered(X, N), Of) ), Ns).

test(a_cut_hides_later_clauses, Answers == [first-0]) :-
    number_clauses([measure_list, t, 2], _),
    findall(Y-N, measure_list:ilp_numbered(a, Y, N), Answers).

test(a_table_generates_all, Works == true) :-
    generates(user, t(X, Y), [measure_edge(X, Y)], [], [[a, c], [b, c]], Works).

test(a_cut_loses_answers, Works == false) :-
    generates(user, t(X, Y), [measure_first(X, Y)], [0], [[a, c]], Works).

test(an_unbound_answer_is_not_generated, Works == false) :-
    generates(user, t(X, Y), [measure_edge(X, _), X \== Y], [0], [[a, c]], Works).

test(an_argument_that_is_never_used_may_stay_unbound, Works == true) :-
    generates(user, t(X, _), [measure_edge(X, _)], [], [[a, z]], Works).

test(operators_are_known, Uses == [operator]) :-
    name_uses(table, 2, Uses).

:- end_tests(ilp_measure).
