:- use_module(library(plunit)).
:- use_module('../../prolog/ilp_explain').
:- use_module('../../prolog/ilp_failure').
:- use_module('../../prolog/ilp_proof').

edge(a, b).
edge(b, c).
edge(c, a).

:- table path/2.
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).

sign(X, Sign) :- ( X > 0, !, Sign = plus ; X < 0, Sign = minus ).
sign(_, zero).

spin(X) :- edge(X, _), spin(X).

:- begin_tests(ilp_explain).

test(left_recursion_on_a_cycle, Facts == [edge(a, b), edge(b, c), edge(c, a)]) :-
    explain(rules, user:path(a, a), explanation(holds, _, Lines)),
    findall(Fact, member(line(_, Fact, fact), Lines), Facts).

test(a_cut_in_a_branch_cuts_the_clause, fail) :-
    proof(sign(1, zero), _).

test(a_failed_condition_is_kept, Proof == [absent(1 > 2), builtin(1 < 2, [])]) :-
    proof(( 1 > 2 -> fail ; 1 < 2 ), Proof).

test(gathered_answers_have_proofs, Goals == [edge(a, b), edge(b, c), edge(c, a)]) :-
    proof(aggregate_all(count, edge(_, _), 3), [builtin(_, Children)]),
    findall(Goal, member(step(Goal, _, []), Children), Goals).

test(a_cut_hides_later_clauses, Outcome == untried) :-
    attempts(user:sign(1, zero), 1000, [attempt(1, _, stopped(1, _, 1, failed)), attempt(2, _, Outcome)]).

test(a_loop_is_no_failure, Position-Cause == 2-limit) :-
    attempts(user:spin(a), 1000, [attempt(1, _, stopped(Position, _, _, Cause))]).

test(unknown_predicate, Explanation == unknown) :-
    explain(user, no_such(1), Explanation).

:- end_tests(ilp_explain).
