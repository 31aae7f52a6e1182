:- module(ilp_flags,
          [ keeping_flags/1,            % :Loading
            with_users_flags/1,         % :Goal
            with_our_flags/1,           % :Goal
            users_flag/2,               % ?Flag, ?Value
            open_clause/2,              % :Head, ?Body
            open_clause/3               % :Head, ?Body, ?Reference
          ]).
:- set_module(base(system)).

/** <module> Prolog flags that a background sets, and that our own code cannot run under

They hold while the background loads and while its goals run, and at no other time.
*/

:- meta_predicate
    keeping_flags(0),
    with_users_flags(0),
    with_our_flags(0),
    open_clause(:, ?),
    open_clause(:, ?, ?).

:- dynamic ours/2, users_flag/2.

:- forall(( ( Flag = iso ; Flag = float_format ; Flag = occurs_check ; Flag = prefer_rationals ),
            current_prolog_flag(Flag, Value)
          ),
          assertz(ours(Flag, Value))).

%!  keeping_flags(:Loading) is semidet.
%!  users_flag(?Flag, ?Value) is nondet.
%
%   Run Loading once, and keep the flags that it changes for with_users_flags/1.

keeping_flags(Loading) :-
    findall(Flag-Value, users_flag(Flag, Value), Before),
    setup_call_cleanup(set_flags(Before), once(Loading), set_flags_aside).

set_flags_aside :-
    retractall(users_flag(_, _)),
    forall(( ours(Flag, Ours), current_prolog_flag(Flag, Value), Value \== Ours ),
           ( assertz(users_flag(Flag, Value)), set_prolog_flag(Flag, Ours) )).

%!  with_users_flags(:Goal) is semidet.
%!  with_our_flags(:Goal) is semidet.
%
%   Run Goal once, with the flags as the background left them, or as they were before it.

with_users_flags(Goal) :-
    (   users_flag(_, _)
    ->  findall(Flag-Value, users_flag(Flag, Value), Flags),
        with_flags(Flags, Goal)
    ;   once(Goal)
    ).

with_our_flags(Goal) :-
    findall(Flag-Value, ours(Flag, Value), Flags),
    with_flags(Flags, Goal).

with_flags(Flags, Goal) :-
    findall(Flag-Value, ( ours(Flag, _), current_prolog_flag(Flag, Value) ), Before),
    setup_call_cleanup(set_flags(Flags), once(Goal), set_flags(Before)).

set_flags([]).
set_flags([Flag-Value|Flags]) :-
    set_prolog_flag(Flag, Value),
    set_flags(Flags).

%!  open_clause(:Head, ?Body) is nondet.
%!  open_clause(:Head, ?Body, ?Reference) is nondet.
%
%   As clause/2,3, but also under the flag `iso`, which hides static clauses.

open_clause(Head, Body) :-
    open_clause(Head, Body, _).

open_clause(Head, Body, Reference) :-
    (   current_prolog_flag(iso, true)
    ->  with_our_flags(findall(Found, clause(Head, Body, Found), References)),
        '$member'(Reference, References),
        with_our_flags(clause(Head, Body, Reference))
    ;   clause(Head, Body, Reference)
    ).
