:- module(ilp_source,
          [ source_text/2               % +Without, -Text
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(listing), [portray_clause/3]).
:- use_module(ilp_kb).
:- use_module(ilp_load).
:- use_module(ilp_inspect).
:- use_module(ilp_server).
:- use_module(ilp_state).

/** <module> The loaded background as one Prolog text

It is written from the database, so it holds what includes, nested loads and directives
have left there, and needs none of those files.
*/

%!  source_text(+Without, -Text) is det.
%
%   Text defines the background, less the predicates that Without lists as [Name, Arity].

source_text(Without, Text) :-
    predicates(Descriptions),
    findall(p(Module, Name, Arity, Visible, Kind),
            (   member(p(Module, Name, Arity, Visible, Kind, _, _), Descriptions),
                \+ ( Visible == true, memberchk([Name, Arity], Without) )
            ),
            Kept),
    with_output_to(string(Text),
                   (   forall(setting(Directive), write_directive(Directive)),
                       forall(member(Predicate, Kept), write_declarations(Predicate)),
                       forall(member(Predicate, Kept), write_clauses(Predicate)),
                       forall(stored(Directive), write_stored(Directive))
                   )).

% Directives whose effect is not in the database.
setting(Qualified) :-
    directive(Module, Directive),
    lasting(Directive),
    qualified(Module, Directive, Qualified).

lasting(use_module(library(_))).
lasting(use_module(library(_), _)).
lasting(ensure_loaded(library(_))).
lasting([library(_)]).
lasting(op(_, _, _)).
lasting(set_prolog_flag(Flag, _)) :-
    lasting_flag(Flag).

write_stored(Directive) :-
    (   is_writable(Directive)
    ->  \+ \+ ( numbervars(Directive, 0, _, [singletons(true)]), write_directive(Directive) )
    ;   arg(1, Directive, Key),
        format(string(Message), "what the background stores under ~q cannot be written as text, \c
                                 so it cannot be copied: keep it in facts", [Key]),
        refuse(Message, none, 0)
    ).

qualified(user, Term, Term) :-
    !.
qualified(Module, Term, Module:Term).

write_directive(Directive) :-
    format(":- ~W.~n", [Directive, [quoted(true), spacing(next_argument), module(ilp_source), numbervars(true)]]).

write_declarations(p(Module, Name, Arity, Visible, _)) :-
    functor(Head, Name, Arity),
    forall(declaration_for(Module:Head, Declaration),
           (   qualified(Module, Declaration, Directive),
               numbervars(Directive, 0, _, [singletons(true)]),
               write_directive(Directive)
           )),
    (   Module \== user, Visible == true
    ->  write_directive((Module:export(Name/Arity), import(Module:Name/Arity)))
    ;   true
    ).

write_clauses(p(user, Name, Arity, _, facts)) :-
    !,
    functor(Head, Name, Arity),
    forall(user:Head,
           write_term(Head, [quoted(true), module(ilp_source), priority(999), fullstop(true), nl(true)])).
write_clauses(p(Module, Name, Arity, _, _)) :-
    functor(Head, Name, Arity),
    forall(rule(Module:Head, Rule),
           (   strip_module(Rule, _, Plain),
               unqualified(Plain, Clause),
               qualified(Module, Clause, Term),
               portray_clause(current_output, Term, [module(ilp_source)])
           )).

unqualified((_:Head :- Body), (Head :- Body)) :-
    !.
unqualified(Clause, Clause).
