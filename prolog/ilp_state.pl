:- module(ilp_state,
          [ declaration_for/2,          % +Module:Head, -Directive
            table_spec/2,               % +Module:Head, -Spec
            lasting_flag/1,             % ?Flag
            stored/1,                   % -Directive
            is_writable/1               % +Term
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(occurs), [sub_term/2]).

/** <module> What a loaded program holds beside its clauses, as directives that make it again
*/

%!  declaration_for(+Predicate, -Directive) is nondet.
%
%   Directive must run in Module before the clauses of Predicate, which is Module:Head, are loaded.

declaration_for(_:Head, redefine_system_predicate(Head)) :-
    current_predicate(_, system:Head),
    predicate_property(system:Head, iso).
declaration_for(Module:Head, dynamic(Spec)) :-
    functor(Head, Name, Arity),
    (   predicate_property(Module:Head, number_of_clauses(0))
    ->  true
    ;   predicate_property(Module:Head, dynamic)
    ),
    with_updates(Module:Head, Name/Arity, Spec).
declaration_for(Predicate, meta_predicate(Spec)) :-
    predicate_property(Predicate, meta_predicate(Spec)).
declaration_for(Predicate, table(Spec)) :-
    predicate_property(Predicate, tabled),
    table_spec(Predicate, Plain),
    with_updates(Predicate, Plain, Spec).

with_updates(Predicate, Plain, Spec) :-
    (   predicate_property(Predicate, incremental) -> Spec = (Plain as incremental) ; Spec = Plain ).

%!  table_spec(+Predicate, -Spec) is det.
%
%   Spec is the argument of table/1 for a tabled Module:Head, with its modes if it has any.
%   Prolog keeps those only as the goals that merge an old answer with a new one.

table_spec(Module:Head, Spec) :-
    functor(Head, Name, Arity),
    functor(Open, Name, Arity),
    (   current_predicate(Module:'$table_update'/4),
        Module:'$table_mode'(Open, _, Old),
        clause(Module:'$table_update'(Open, Old, _, _), Merging)
    ->  Open =.. [_|Arguments],
        maplist(table_mode(Merging), Arguments, Modes),
        Spec =.. [Name|Modes]
    ;   Spec = Name/Arity
    ).

table_mode(Merging, Argument, Mode) :-
    (   merged_by(Merging, Argument, Found) -> Mode = Found ; Mode = index ).

merged_by((First, Rest), Old, Mode) :-
    !,
    ( merged_by(First, Old, Mode) ; merged_by(Rest, Old, Mode) ).
merged_by(('$tabling':Goal), Old, Mode) :-
    !,
    closure(Goal, Old, Mode/3).
merged_by((Test -> _ ; _), Old, po(Order)) :-
    !,
    closure(Test, Old, Order).
merged_by(Goal, Old, lattice(Join)) :-
    closure(Goal, Old, Join).

closure(Module:Goal, Old, Module:Indicator) :-
    !,
    closure(Goal, Old, Indicator).
closure(Goal, Old, Name/Arity) :-
    compound(Goal),
    arg(1, Goal, First),
    First == Old,
    functor(Goal, Name, Arity).

%!  lasting_flag(?Flag) is nondet.
%
%   Flag changes what goals answer. Flags for reading are not among them: terms are written as they were read.

lasting_flag(Flag) :-
    member(Flag, [ occurs_check, prefer_rationals, iso, unknown, float_zero_div, float_overflow,
                   float_undefined, float_underflow, float_rounding, float_format, stack_limit, table_space
                 ]).

%!  stored(-Directive) is nondet.
%
%   Directive stores again something that the program keeps outside its clauses.

stored(recordz(Key, Term)) :-
    recorded(Key, Term),
    users_key(Key).
stored(nb_setval(Key, Value)) :-
    nb_current(Key, Value),
    users_key(Key).
stored(flag(Key, _, Value)) :-
    current_flag(Key),
    users_key(Key),
    get_flag(Key, Value).

users_key(Key) :-
    functor(Key, Name, _),
    \+ ( member(Prefix, ['$', ilp_, prolog_, '__']), sub_atom(Name, 0, _, _, Prefix) ).

%!  is_writable(+Term) is semidet.
%
%   Term reads back from its text: it has no cycle, constraint or stream.

is_writable(Term) :-
    acyclic_term(Term),
    term_attvars(Term, []),
    \+ ( sub_term(Part, Term), blob(Part, Type), \+ memberchk(Type, [text, ucs_text, reserved_symbol]) ).
