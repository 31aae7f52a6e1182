:- module(ilp_merge,
          [ keep_definitions/0,
            join_imports/0,
            clashing_import/2,          % +Module, +Name/Arity
            declared_multifile/1,       % +Specs
            spread_over_files/0
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(ilp_kb).

/** <module> Predicates that several files define

Plain swipl keeps the clauses of the last file alone. Here the input is all its files together, so a
predicate keeps the clauses of each.
*/

:- dynamic announced/1, clashing/2.

%!  keep_definitions is det.
%
%   Loading passes from one file to another: let the next add to what is defined so far.

keep_definitions :-
    forall(( user_predicate(user:Head), \+ predicate_property(user:Head, multifile) ),
           ( functor(Head, Name, Arity), multifile(user:Name/Arity) )).

%!  clashing_import(+Module, +Indicator) is det.
%!  join_imports is det.
%
%   Note that Module exports a predicate which `user` has from elsewhere too. Once all is loaded, give
%   `user` one definition that has the answers of each.

clashing_import(Module, Indicator) :-
    assertz(clashing(Indicator, Module)).

join_imports :-
    forall(clashing(Name/Arity, Module), join_import(Name, Arity, Module)).

join_import(Name, Arity, Module) :-
    functor(Head, Name, Arity),
    (   predicate_property(user:Head, imported_from(First))
    ->  abolish(user:Name/Arity),
        Modules = [First, Module]
    ;   Modules = [Module]
    ),
    dynamic(user:Name/Arity),
    forall(member(From, Modules), assertz(user:(Head :- From:Head))).

%!  declared_multifile(+Specs) is det.
%
%   The background itself has run multifile(Specs).

declared_multifile(Specs) :-
    (   ( Specs = (First, Rest) ; Specs = [First|Rest] )
    ->  declared_multifile(First),
        declared_multifile(Rest)
    ;   strip_module(Specs, _, Indicator),
        assertz(announced(Indicator))
    ).

%!  spread_over_files is semidet.
%
%   Some predicate has clauses that plain swipl would drop when it loads the same files.

spread_over_files :-
    clashing(_, _),
    !.
spread_over_files :-
    user_predicate(user:Head),
    predicate_property(user:Head, multifile),
    functor(Head, Name, Arity),
    \+ announced(Name/Arity),
    predicate_property(user:Head, number_of_clauses(Count)),
    clause_source(Head, 1, First),          % Asking source_file/2 would sort millions of examples.
    clause_source(Head, Count, Last),
    First \== Last,
    !.

clause_source(Head, Number, File) :-
    nth_clause(user:Head, Number, Clause),
    clause_property(Clause, source(File)).
