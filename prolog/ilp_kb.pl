:- module(ilp_kb,
          [ kb_module/1,                % -Module
            id_term/2,                  % +Id, -Term
            term_id/2,                  % +Term, -Id
            symbol_count/1,             % -Count
            agree_symbols/2,            % +Agreed, +NewTerms
            symbol_array/1,             % -Terms
            encoder/3,                  % ?Terms, -Ids, -Goal
            user_module/1,              % ?Module
            add_user_module/1,          % +Module
            user_predicate/1,           % ?Module:Head
            fact_count/1,               % -Count
            claim/1                     % +Module:Head
          ]).
:- set_module(base(system)).
:- set_prolog_flag(optimise, true).

/** <module> The background, and the numbering of ground terms shared with Python

The background lives in `user`, as it does in plain swipl. Our own modules inherit
from `system`, so no name that a user defines can reach them.
*/

:- dynamic hash_id/2, user_module/1.

% The global variable, of the main thread, holds the count, the terms by id, and the ids of atomic terms.
:- initialization(( trie_new(Trie), functor(Terms, terms, 1024), nb_setval(ilp_symbols, symbols(0, Terms, Trie)) )).

%!  kb_module(-Module) is det.

kb_module(user).

%!  symbol_count(-Count) is det.
%!  symbol_array(-Terms) is det.
%
%   Count terms are numbered, and each is argument Id+1 of Terms.

symbol_count(Count) :-
    nb_getval(ilp_symbols, symbols(Count, _, _)).

symbol_array(Terms) :-
    nb_getval(ilp_symbols, symbols(_, Terms, _)).

%!  id_term(+Id, -Term) is semidet.

id_term(Id, Term) :-
    nb_getval(ilp_symbols, symbols(Count, Terms, _)),
    Id < Count,
    Place is Id+1,
    arg(Place, Terms, Term).

%!  term_id(+Term, -Id) is det.
%
%   Id numbers the ground Term. A new term gets the next number, and Python learns
%   of it with the reply.

term_id(Term, Id) :-
    nb_getval(ilp_symbols, Symbols),
    (   known(Term, Symbols, Known) -> Id = Known ; add(Term, Symbols, Id) ).

% A trie spends a node on each cell of a compound, so those go by their hash.
known(Term, symbols(_, _, Trie), Id) :-
    atomic(Term),
    !,
    trie_lookup(Trie, Term, Id).
known(Term, _, Id) :-
    term_hash(Term, Hash),
    hash_id(Hash, Id),
    id_term(Id, Stored),
    Stored == Term.

add(Term, Symbols, Id) :-
    Symbols = symbols(Id, Terms, Trie),
    Count is Id+1,
    (   arg(Count, Terms, _)
    ->  nb_setarg(Count, Terms, Term),
        nb_setarg(1, Symbols, Count),
        (   atomic(Term)
        ->  trie_update(Trie, Term, Id)
        ;   term_hash(Term, Hash),
            assertz(hash_id(Hash, Id))
        )
    ;   grow(Symbols),
        add(Term, Symbols, Id)
    ).

grow(Symbols) :-
    Symbols = symbols(Count, Terms, _),
    Size is 2*Count,
    functor(Larger, terms, Size),
    nb_setarg(2, Symbols, Larger),
    arg(2, Symbols, Stored),
    forall(arg(Place, Terms, Term), nb_linkarg(Place, Stored, Term)).

%!  agree_symbols(+Agreed, +NewTerms) is det.
%
%   Keep the first Agreed numbers and give the next ones to NewTerms. Any others
%   came from a reply that Python never took in.

agree_symbols(Agreed, NewTerms) :-
    nb_getval(ilp_symbols, Symbols),
    Symbols = symbols(Count, _, Trie),
    Last is Count-1,
    forall(between(Agreed, Last, Id), forget(Id, Trie)),
    nb_setarg(1, Symbols, Agreed),
    add_all(NewTerms, Symbols).

forget(Id, Trie) :-
    id_term(Id, Term),
    (   atomic(Term)
    ->  ignore(trie_delete(Trie, Term, _))
    ;   term_hash(Term, Hash),
        retractall(hash_id(Hash, Id))
    ).

add_all([], _).
add_all([Term|Terms], Symbols) :-
    add(Term, Symbols, _),
    add_all(Terms, Symbols).

%!  encoder(?Terms, -Ids, -Goal) is det.
%
%   Goal is maplist(term_id, Terms, Ids) unrolled, for a loop over many rows to compile once.

encoder([], [], true).
encoder([Term|Terms], [Id|Ids], (( trie_lookup(Trie, Term, Id) -> true ; ilp_kb:term_id(Term, Id) ), Goal)) :-
    nb_getval(ilp_symbols, symbols(_, _, Trie)),
    encoder(Terms, Ids, Goal).

%!  user_module(?Module) is nondet.
%!  add_user_module(+Module) is semidet.
%
%   Module holds part of the background. Adding fails if that was known.

add_user_module(Module) :-
    \+ user_module(Module),
    assertz(user_module(Module)).

%!  user_predicate(?Predicate) is nondet.
%
%   Predicate is Module:Head, defined by the background in `user` or in a module of its own.

user_predicate(Module:Head) :-
    user_module(Module),
    current_predicate(Name, Module:Head),
    \+ sub_atom(Name, 0, _, _, $),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ hook(Head),
    predicate_property(Module:Head, number_of_clauses(_)).

% What SWI-Prolog, pyswip and the loader keep in `user`.
hook(Head) :-
    functor(Head, Name, Arity),
    memberchk(Name/Arity,
              [ catch/3, exception/3, expand_answer/2, expand_answer/3, expand_query/4,
                file_search_path/2, goal_expansion/2, goal_expansion/4, halt/0, halt/1,
                library_directory/1, message_hook/3, message_property/2, portray/1,
                prolog_clause_name/2, prolog_exception_hook/4, prolog_file_type/2,
                prolog_list_goal/1, prolog_load_file/2, prolog_predicate_name/2, pyrun/2,
                term_expansion/2, term_expansion/4,
                thread_message_hook/3, url_path/2
              ]).
hook(Head) :-                                   % Empty unless the user has facts of this name.
    functor(Head, resource, _),
    predicate_property(user:Head, multifile),
    predicate_property(user:Head, number_of_clauses(0)).

%!  fact_count(-Count) is det.
%
%   Count is the number of clauses in the background.

fact_count(Count) :-
    Total = total(0),
    forall(( user_predicate(Predicate), predicate_property(Predicate, number_of_clauses(Clauses)) ),
           ( arg(1, Total, Before), After is Before+Clauses, nb_setarg(1, Total, After) )),
    arg(1, Total, Count).

%!  claim(+Predicate) is det.
%
%   Let Module define Head even if a built-in has that name.

claim(Module:Head) :-
    (   current_predicate(_, system:Head)
    ->  redefine_system_predicate(Module:Head)
    ;   true
    ).
