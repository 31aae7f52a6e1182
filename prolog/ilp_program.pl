:- module(ilp_program,
          [ open_program/3,             % +Module, +Program, -Done
            close_program/2,            % +Module, -Done
            define/2,                   % +Clause, -Done
            own/1                       % +Module:Goal
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(ilp_kb).
:- use_module(ilp_bounded).
:- use_module(ilp_inspect).
:- use_module(ilp_load).
:- use_module(ilp_state, [table_spec/2]).

/** <module> Scratch modules for the programs under test

Consulted after the background, a program replaces the predicates that it defines. A scratch
module that inherits from `user` has that effect, and can be thrown away.
*/

%!  open_program(+Module, +Program, -Done) is det.
%
%   Load Program into the new Module. It is text(Text) or clauses(Clauses), each [Head|Goals].

open_program(Module, Program, true) :-
    set_module(Module:class(temporary)),
    forall(replaces_built_in(Head), claim(Module:Head)),
    catch(load_program(Program, Module), Ball, ( close_program(Module, _), throw(Ball) )).

% Unless told, the compiler would pass over the background's own succ/2 for the built-in.
:- dynamic replaced/1.

replaces_built_in(Head) :-
    (   replaced(Heads)
    ->  true
    ;   findall(Own, ( user_predicate(user:Own), current_predicate(_, system:Own) ), Heads),
        assertz(replaced(Heads))
    ),
    member(Head, Heads).

load_program(text(Text), Module) :-
    guard_module(Module),
    consult_text(Module, Text),
    adopt_callers(Module).
load_program(clauses(Clauses), Module) :-
    forall(member([Head|_], Clauses), own(Module:Head)),
    forall(member([Head|Goals], Clauses), ( conjunction(Goals, Body), assertz(Module:(Head :- Body)) )).

conjunction([], true).
conjunction([Goal|Goals], Body) :-
    (   Goals == [] -> Body = Goal ; Body = (Goal, Rest), conjunction(Goals, Rest) ).

% Background rules that call what the program defines must reach that, so they move in too.
adopt_callers(Module) :-
    (   defined_in(Module, Callee),
        functor(Callee, Name, Arity),
        Name \== catch,
        caller(Name, Arity, Head),
        \+ defined_in(Module, Head)
    ->  adopt(Head, Module),
        adopt_callers(Module)
    ;   true
    ).

adopt(Head, Module) :-
    own(Module:Head),
    forall(rule(user:Head, Rule), ( strip_module(Rule, _, Clause), assertz(Module:Clause) )),
    (   predicate_property(user:Head, tabled)
    ->  table_spec(user:Head, Spec),
        table(Module:Spec)
    ;   true
    ).

defined_in(Module, Head) :-
    '$c_current_predicate'(_, Module:Head),
    '$get_predicate_attribute'(Module:Head, defined, 1),
    \+ '$get_predicate_attribute'(Module:Head, imported, _).

%!  own(+Goal) is det.
%
%   Goal is Module:Head. If the program in Module has no clause for it, it fails: neither the
%   background's facts nor a library's predicate of that name may answer for the program.

own(Module:Goal) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    (   '$c_current_predicate'(_, Module:Head),
        '$get_predicate_attribute'(Module:Head, defined, 1)
    ->  true
    ;   claim(Module:Head),
        dynamic(Module:Name/Arity)
    ).

%!  define(+Clause, -Done) is det.
%
%   Add Clause, which is [Head|Goals], to the background.

define([Head|Goals], true) :-
    conjunction(Goals, Body),
    assertz(user:(Head :- Body)).

%!  close_program(+Module, -Done) is det.

close_program(Module, true) :-
    (   current_module(Module)
    ->  abolish_module_tables(Module),
        (   source_file(Module) -> unload_file(Module) ; true ),
        retractall(system:'$load_context_module'(_, Module, _)),
        '$destroy_module'(Module)
    ;   true
    ).
