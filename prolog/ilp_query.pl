:- module(ilp_query,
          [ outcomes/5,                 % +Clauses, +Blocks, +Lookup, +Inferences, -Result
            last_calls/6                % +Clause, +Blocks, +Lookup, +Inferences, +Watched, -Goals
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_rows).

/** <module> Which examples each candidate clause covers

A clause is the list [Head|Goals]. Examples come as ilp_rows' blocks. A goal of the head's own
predicate is looked up in the positives, which Lookup gives: `none` if no clause needs them,
rows(Key, Arity, Blocks) to store them, and stored(Key) from then on.
*/

:- dynamic candidate/1, stored/2, called/2.

%!  outcomes(+Clauses, +Blocks, +Lookup, +Inferences, -Result) is det.
%
%   Result has [Digits, Printed] for each clause. Digits is a string with one for each example:
%   0 if it fails, 1 if it is proved, 2 if it throws or reaches the limit. The limit is set around
%   the whole body, so no negation can take it for failure. Result is `missing` if the positives
%   are no longer stored.

outcomes(Clauses, Blocks, Lookup, Inferences, Result) :-
    (   positives(Lookup)
    ->  findall(Rows, block(Blocks, Rows), Examples),
        findall(Outcome, ( member(Clause, Clauses), outcome(Clause, Examples, Inferences, Outcome) ), Result)
    ;   Result = missing
    ).

outcome(Clause, Examples, Inferences, [Digits, Printed]) :-
    compile(Clause, []),
    Budget = budget(Inferences, 0),
    printed(Before),
    findall(Text, ( member(Block, Examples), block_digits(Block, Budget, Text) ), Texts),
    atomics_to_string(Texts, Digits),
    (   printed(Before) -> Printed = false ; Printed = true ).

printed(Count) :-
    (   is_stream(ilp_printed) -> character_count(ilp_printed, Count) ; Count = 0 ).

% A whole block within the limit of one example spares each the cost of setting a limit.
block_digits(Block, Budget, Text) :-
    Budget = budget(Inferences, Limits),
    (   Limits =:= 0,
        bounded_block(findall(Digit, ( member(Args, Block), plain_digit(Args, Digit) ), Digits), Inferences)
    ->  true
    ;   findall(Digit, ( member(Args, Block), bounded_digit(Args, Budget, Digit) ), Digits)
    ),
    string_codes(Text, Digits).

plain_digit(Args, Digit) :-
    (   candidate(Args) -> Digit = 0'1 ; Digit = 0'0 ).

bounded_digit(Args, Budget, Digit) :-
    within(Budget, candidate(Args), Outcome),
    (   Outcome == true -> Digit = 0'1 ; Outcome == false -> Digit = 0'0 ; Digit = 0'2 ).

%!  last_calls(+Clause, +Blocks, +Lookup, +Inferences, +Watched, -Goals) is det.
%
%   Goals are the last calls that each example made to the predicates Watched, a list of
%   [Name, Arity]. If the clause looped, threw or printed, one of them did.

last_calls(Clause, Blocks, Lookup, Inferences, Watched, Goals) :-
    ignore(positives(Lookup)),
    compile(Clause, Watched),
    findall(Goal,
            (   block(Blocks, Rows),
                member(Args, Rows),
                bounded(candidate(Args), Inferences, _),
                retract(called(_, Goal))
            ),
            Goals).

note_call(Name, Goal) :-
    retractall(called(Name, _)),
    copy_term(Goal, Plain, _),
    assertz(called(Name, Plain)).

compile([Head|Goals], Watched) :-
    Head =.. [Name|Args],
    functor(Head, Name, Arity),
    body(Goals, Name/Arity-Watched, Body),
    retractall(candidate(_)),
    assertz((candidate(Args) :- Body)).

body([], _, true).
body([Goal|Goals], Context, (First, Rest)) :-
    goal(Goal, Context, First),
    body(Goals, Context, Rest).

goal((A, B), Context, Body) :-
    !,
    body([A, B], Context, Body).
goal(\+ Goal, Context, \+ Body) :-
    !,
    goal(Goal, Context, Body).
goal(!, _, !) :-
    !.
goal(Goal, Target-Watched, Body) :-
    functor(Goal, Name, Arity),
    kb_module(Module),
    (   Name/Arity == Target
    ->  Goal =.. [_|Args],
        Body =.. [positive|Args]
    ;   nth0(Number, Watched, [Name, Arity])
    ->  Body = (note_call(Number, Goal), Module:Goal)
    ;   Body = Module:Goal
    ).

positives(none).
positives(stored(Key)) :-
    stored(Key, _).
positives(rows(Key, Arity, Blocks)) :-
    forall(retract(stored(_, Old)), ( functor(Fact, positive, Old), retractall(Fact) )),
    dynamic(positive/Arity),
    forall(( block(Blocks, Rows), member(Args, Rows) ), ( Fact =.. [positive|Args], assertz(Fact) )),
    assertz(stored(Key, Arity)).
