:- use_module(library(plunit)).
:- use_module('../../prolog/ilp_program').

run(Text, Goal) :-
    setup_call_cleanup(open_program(scratch, text(Text), _), solve(scratch, Goal), close_program(scratch, _)).

solve(Module, Goal) :-
    call(Module:Goal).

:- begin_tests(load).

test(text_is_consulted, Xs == [1, 2, 3]) :-
    run("p(1). p(X) :- X = 2. :- dynamic p/1. :- initialization(assertz(p(3))).", findall(X, p(X), Xs)).
test(nothing_is_left, fail) :-
    run("p(1).", true),
    current_module(scratch).

:- end_tests(load).
