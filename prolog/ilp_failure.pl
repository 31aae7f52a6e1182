:- module(ilp_failure,
          [ attempts/3                  % :Goal, +Inferences, -Attempts
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [foldl/5]).
:- use_module(ilp_bounded, [bounded/3]).
:- use_module(ilp_flags, [open_clause/2]).

/** <module> How far each clause gets with a goal that has no proof

A clause's body runs natively, with a probe before each literal that notes the furthest one reached.
*/

:- meta_predicate attempts(:, +, -).

%!  attempts(:Goal, +Inferences:integer, -Attempts:list) is det.
%
%   Attempts has attempt(Number, Clause, Outcome) for each clause of Goal's predicate, in order.
%   Clause is Head-Literals. Outcome is one of:
%
%     - `mismatch`: the head does not unify with Goal.
%     - `untried`: an earlier clause passed a cut, threw or looped.
%     - `proved`: the clause succeeds.
%     - stopped(Position, Instance, Tries, Cause): no run got past the literal at Position.
%       Instance is Clause as it was bound at the first of the Tries arrivals there.
%       Cause is `failed`, `limit` or error(Error).
%
%   Each literal may use Inferences for each of its answers.

attempts(Home:Goal, Inferences, Attempts) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Literals, (open_clause(Home:Head, Body), phrase(literals(Body), Literals)), Clauses),
    foldl(attempt(Home:Goal, Inferences), Clauses, Attempts, 1-open, _).

literals(true) --> !.
literals((A, B)) --> !, literals(A), literals(B).
literals(Goal) --> [Goal].

attempt(_, _, Clause, attempt(N, Clause, untried), N-closed, Next-closed) :-
    !,
    Next is N + 1.
attempt(Home:Goal, Inferences, Clause, attempt(N, Clause, Outcome), N-open, Next-Door) :-
    Next is N + 1,
    copy_term(Clause-Goal, Instance-Call),
    (   Instance = Call-_
    ->  run(Home, Instance, Inferences, Outcome, Door)
    ;   Outcome = mismatch,
        Door = open
    ).

run(Home, Instance, Inferences, Outcome, Door) :-
    Instance = _-Literals,
    Furthest = furthest(0, Instance, 0, open),
    probed(Literals, 1, probe(Home, Instance, Inferences, Furthest), Body),
    Allowance is 4 * Inferences,
    bounded(catch(Body, ilp_stuck(At, Bound, Cause), true), Allowance, Result),
    Furthest = furthest(Position, Reached, Tries, Cut),
    (   nonvar(Cause)
    ->  Outcome = stopped(At, Bound, 1, Cause), Door = closed
    ;   Result == true
    ->  Outcome = proved, Door = Cut
    ;   Result == false
    ->  Outcome = stopped(Position, Reached, Tries, failed), Door = Cut
    ;   Outcome = stopped(Position, Reached, Tries, limit), Door = closed
    ).

probed([], _, _, true).
probed([Literal|Literals], Position, Probe, (arrive(Position, Probe), Goal, Rest)) :-
    watched(Literal, Position, Probe, Goal),
    Next is Position + 1,
    probed(Literals, Next, Probe, Rest).

% Control constructs stay in place, so that a cut inside one still cuts the clause.
watched(!, _, probe(_, _, _, Furthest), (!, nb_setarg(4, Furthest, closed))) :- !.
watched(Control, Position, Probe, Watched) :-
    branches(Control, A, B, Watched, WatchedA, WatchedB),
    !,
    watched(A, Position, Probe, WatchedA),
    watched(B, Position, Probe, WatchedB).
watched(Goal, Position, Probe, guarded(Goal, Position, Probe)).

branches((A, B), A, B, (X, Y), X, Y).
branches((A ; B), A, B, (X ; Y), X, Y).
branches((A -> B), A, B, (X -> Y), X, Y).
branches((A *-> B), A, B, (X *-> Y), X, Y).

arrive(Position, probe(_, Instance, _, Furthest)) :-
    Furthest = furthest(Best, _, Tries, _),
    (   Position > Best
    ->  copy_term_nat(Instance, Copy),
        nb_setarg(1, Furthest, Position),
        nb_setarg(2, Furthest, Copy),
        nb_setarg(3, Furthest, 1)
    ;   Position =:= Best
    ->  More is Tries + 1,
        nb_setarg(3, Furthest, More)
    ;   true
    ).

guarded(Goal, Position, probe(Home, Instance, Inferences, _)) :-
    catch(call_with_inference_limit(Home:Goal, Inferences, Result),
          error(Error, _),
          throw(ilp_stuck(Position, Instance, error(Error)))),
    (   Result == inference_limit_exceeded
    ->  throw(ilp_stuck(Position, Instance, limit))
    ;   true
    ).
