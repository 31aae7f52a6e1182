:- module(ilp_kb,
          [ kb_module/1,                % -Module
            id_term/2,                  % +Id, -Term
            term_id/2,                  % +Term, -Id
            symbol_count/1,             % -Count
            agree_symbols/2,            % +Agreed, +NewTerms
            relate_all/4,               % +Relation, ?As, ?Bs, -Goal
            user_module/1,              % ?Module
            add_user_module/1,          % +Module
            user_predicate/1,           % ?Module:Head
            fact_count/1,               % -Count
            claim/1                     % +Module:Head
          ]).
:- set_module(base(system)).

/** <module> The background, and the numbering of ground terms shared with Python

The background lives in `user`, as it does in plain swipl. Our own modules inherit
from `system`, so no name that a user defines can reach them.
*/

:- dynamic id_term/2, hash_id/2, atomic_ids/1, user_module/1.

:- trie_new(Trie), assertz(atomic_ids(Trie)).

%!  kb_module(-Module) is det.

kb_module(user).

%!  id_term(+Id, -Term) is semidet.

%!  symbol_count(-Count) is det.

symbol_count(Count) :-
    get_flag(ilp_symbols, Count).

%!  term_id(+Term, -Id) is det.
%
%   Id numbers the ground Term. A new term gets the next number, and Python learns
%   of it with the reply.

term_id(Term, Id) :-
    (   known(Term, Known)
    ->  Id = Known
    ;   get_flag(ilp_symbols, Id),
        Next is Id+1,
        add(Term, Id),
        set_flag(ilp_symbols, Next)
    ).

% A trie spends a node on each cell of a compound, so those go by their hash.
known(Term, Id) :-
    atomic(Term),
    !,
    atomic_ids(Trie),
    trie_lookup(Trie, Term, Id).
known(Term, Id) :-
    term_hash(Term, Hash),
    hash_id(Hash, Id),
    id_term(Id, Stored),
    Stored == Term.

add(Term, Id) :-
    assertz(id_term(Id, Term)),
    (   atomic(Term)
    ->  atomic_ids(Trie),
        trie_update(Trie, Term, Id)
    ;   term_hash(Term, Hash),
        assertz(hash_id(Hash, Id))
    ).

%!  agree_symbols(+Agreed, +NewTerms) is det.
%
%   Keep the first Agreed numbers and give the next ones to NewTerms. Any others
%   came from a reply that Python never took in.

agree_symbols(Agreed, NewTerms) :-
    symbol_count(Count),
    Last is Count-1,
    forall(between(Agreed, Last, Id), forget(Id)),
    add_all(NewTerms, Agreed).

forget(Id) :-
    retract(id_term(Id, Term)),
    (   atomic(Term)
    ->  atomic_ids(Trie),
        ignore(trie_delete(Trie, Term, _))
    ;   term_hash(Term, Hash),
        retractall(hash_id(Hash, Id))
    ).

add_all([], Count) :-
    set_flag(ilp_symbols, Count).
add_all([Term|Terms], Id) :-
    add(Term, Id),
    Next is Id+1,
    add_all(Terms, Next).

%!  relate_all(+Relation, ?As, ?Bs, -Goal) is det.
%
%   Goal is maplist(Relation, As, Bs) unrolled, for Relation id_term or term_id. A loop
%   over many rows compiles it once.

relate_all(_, [], [], true) :-
    !.
relate_all(Relation, [A|As], [B|Bs], (ilp_kb:Goal, Goals)) :-
    Goal =.. [Relation, A, B],
    relate_all(Relation, As, Bs, Goals).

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
                resource/2, resource/3, term_expansion/2, term_expansion/4,
                thread_message_hook/3, url_path/2
              ]).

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
