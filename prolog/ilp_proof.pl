:- module(ilp_proof,
          [ proof/2,                    % :Goal, -Proof
            gathers/2,                  % ?Goal, ?Inner
            user_defined/2              % :Goal, -Home
          ]).
:- set_module(base(system)).
:- use_module(ilp_flags, [open_clause/3]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, append/3]).
:- use_module(library(solution_sequences), [limit/2]).

/** <module> Proof trees

An interpreter that runs a program as SWI-Prolog does, cuts included, and keeps the proof.
A tabled goal is answered from its table and justified afterwards by a shallow proof, so left
recursion and cyclic data give finite trees.
*/

:- meta_predicate
    proof(0, -),
    user_defined(:, -).

%!  proof(:Goal, -Proof:list) is semidet.
%
%   Proof has a tree for each goal of the conjunction Goal, under Goal's first answer:
%
%     - step(Goal, ClauseRef, Children): resolved with a clause; a fact has no children.
%     - builtin(Goal, Children): a built-in or library predicate succeeded. If it gathers
%       answers, as findall/3 does, Children has the proofs of the first few, and then `more` if there are.
%     - absent(Goal): Goal has no proof, under a negation or as a condition.

proof(Module:Goal, Proof) :-
    prolog_current_choice(Cut),
    phrase(solve(Goal, Module, Cut), Outline),
    !,
    trie_new(Failures),
    depth(Depth),
    maplist(justified(Depth, Failures), Outline, Proof),
    !.

% Single steps give the shallowest proof; doubling keeps a long chain from costing its square.
depth(Depth) :- between(1, 16, Depth).
depth(Depth) :- between(5, 20, Power), Depth is 2**Power.

solve(Goal, _, _) --> { var(Goal), !, throw(error(instantiation_error, _)) }.
solve(true, _, _) --> !.
solve(!, _, Cut) --> !, { prolog_cut_to(Cut) }.
solve(Module:Goal, _, Cut) --> !, solve(Goal, Module, Cut).
solve((A, B), M, Cut) --> !, solve(A, M, Cut), solve(B, M, Cut).
solve((If -> Then ; Else), M, Cut) -->
    !,
    (   opaque(If, M)
    ->  solve(Then, M, Cut)
    ;   absent(If), solve(Else, M, Cut)
    ).
solve((If *-> Then ; Else), M, Cut) -->
    !,
    (   opaque(If, M)
    *-> solve(Then, M, Cut)
    ;   absent(If), solve(Else, M, Cut)
    ).
solve((A ; B), M, Cut) --> !, ( solve(A, M, Cut) ; solve(B, M, Cut) ).
solve((If -> Then), M, Cut) --> !, ( opaque(If, M) -> solve(Then, M, Cut) ).
solve(once(Goal), M, _) --> !, ( opaque(Goal, M) -> [] ).
solve(call(Goal), M, _) --> !, opaque(Goal, M).
solve(\+ Goal, M, _) --> !, { \+ M:Goal }, absent(Goal).
solve(not(Goal), M, Cut) --> !, solve(\+ Goal, M, Cut).
solve(Goal, M, _) --> { user_defined(M:Goal, Home) }, !, { resolved(Home:Goal, Tree) }, [Tree].
solve(Goal, M, _) -->
    { gathers(Goal, Inner), !, copy_term_nat(Inner, Open), call(M:Goal) },
    [gathered(Goal, M:Open)].
solve(Goal, M, _) --> { call(M:Goal) }, [builtin(Goal, [])].

%!  gathers(?Goal, ?Inner) is nondet.
%
%   Goal gathers the answers of Inner.
gathers(findall(_, Goal, _), Goal).
gathers(aggregate_all(_, Goal, _), Goal).

% A cut inside Goal is local to it.
opaque(Goal, M, Trees, Rest) :-
    prolog_current_choice(Cut),
    solve(Goal, M, Cut, Trees, Rest).

% Copied, because later goals may bind variables that were free when Goal failed.
absent(Goal) --> { copy_term_nat(Goal, Then) }, [absent(Then)].

resolved(Goal, tabled(Goal)) :-
    predicate_property(Goal, tabled),
    !,
    call(Goal).
resolved(Goal, Tree) :-
    by_clause(Goal, Tree).

by_clause(Home:Goal, step(Goal, Ref, Children)) :-
    prolog_current_choice(Cut),
    open_clause(Home:Goal, Body, Ref),
    solve(Body, Home, Cut, Children, []).

% Failures keeps, for each tabled goal, the greatest depth at which it had no proof.
justified(Depth, Failures, step(Goal, Ref, Outline), step(Goal, Ref, Children)) :-
    !,
    maplist(justified(Depth, Failures), Outline, Children).
justified(Depth, Failures, tabled(Goal), Tree) :-
    !,
    Depth > 0,
    \+ ( trie_lookup(Failures, Goal, Tried), Tried >= Depth ),
    Below is Depth - 1,
    (   by_clause(Goal, Outline),
        justified(Below, Failures, Outline, Tree)
    ->  true
    ;   trie_update(Failures, Goal, Depth),
        fail
    ).
justified(Depth, Failures, gathered(Goal, Module:Inner), builtin(Goal, Children)) :-
    !,
    findall(Trees, limit(31, opaque(Inner, Module, Trees, [])), Found),
    length(Shown, 30),
    (   append(Shown, [_], Found) -> append(Shown, [[more]], Answers) ; Answers = Found ),
    append(Answers, Outline),
    maplist(justified(Depth, Failures), Outline, Children).
justified(_, _, Leaf, Leaf).

%!  user_defined(:Goal, -Home:atom) is semidet.
%
%   Goal's predicate has ordinary clauses that the user wrote, in the module Home.

user_defined(Module:Goal, Home) :-
    predicate_property(Module:Goal, defined),
    predicate_property(Module:Goal, implementation_module(Home)),
    \+ module_property(Home, class(system)),
    \+ module_property(Home, class(library)),
    \+ predicate_property(Home:Goal, foreign),
    \+ predicate_property(Home:Goal, ssu).
