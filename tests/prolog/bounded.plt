:- use_module(library(plunit)).
:- use_module('../../prolog/ilp_bounded').

loop :- loop.

:- begin_tests(bounded).

test(keeps_the_first_answer, all(X-Outcome == [a-true])) :-
    bounded(member(X, [a, b]), 1000, Outcome).
test(failure, Outcome == false) :-
    bounded(fail, 1000, Outcome).
test(exception, Outcome == error(oops)) :-
    bounded(throw(oops), 1000, Outcome).
test(loop, Outcome == limit) :-
    bounded(loop, 1000, Outcome).
test(loop_under_negation, Outcome == limit) :-
    bounded(\+ loop, 1000, Outcome).
test(swallowed_limit, Outcomes == [limit, limit]) :-
    findall(Outcome, ( member(Recovery, [true, fail]), bounded(catch(loop, _, Recovery), 1000, Outcome) ), Outcomes).
test(autoloading_is_free, Outcome-Sum == true-3) :-
    bounded(aggregate_all(sum(N), between(1, 2, N), Sum), 500, Outcome).
test(limit_holds_after_autoloading, Outcome == limit) :-
    bounded(( empty_heap(_), loop ), 500, Outcome).
test(nested, Inner-Outer == limit-true) :-
    bounded(bounded(loop, 100, Inner), 10_000, Outer).
test(skipped, [Outcomes == [true, limit, true, limit, limit], cleanup(begin_request(0, [], none))]) :-
    begin_request(0, [2], 4),
    findall(Outcome, ( between(1, 5, _), bounded(true, 1000, Outcome) ), Outcomes).
test(guarded_catch_lets_the_limit_through, Outcome == limit) :-
    guard_module(stubborn),
    bounded(stubborn:( repeat, catch(user:loop, _, fail) ), 1000, Outcome).

:- end_tests(bounded).
