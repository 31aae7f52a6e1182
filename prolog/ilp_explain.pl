:- module(ilp_explain,
          [ explain/3,                  % +Rules, +Goal, -Explanation
            fired/3                     % +Rules, +Goal, -Clauses
          ]).
:- set_module(base(system)).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(ilp_bounded, [bounded/3]).
:- use_module(ilp_failure, [attempts/3]).
:- use_module(ilp_flags, [open_clause/2, open_clause/3]).
:- use_module(ilp_proof, [gathers/2, proof/2, user_defined/2]).
:- use_module(ilp_server, [describe/2]).

/** <module> Why a goal holds or fails

Prolog itself gives the verdict. The account of it is a tree, flattened into lines so that its depth
is no burden on whoever reads it.
*/

inferences(1_000_000).
interpreter_inferences(30_000_000).
most_lines(2000).
% How many predicates deep a failure is followed.
most_nested(2).

%!  explain(+Rules:atom, +Goal:callable, -Explanation) is det.
%
%   Run Goal in the module Rules. Explanation is `unknown` if nothing defines Goal's predicate, else
%   explanation(Verdict, Answer, Lines) with Verdict `holds`, `fails` or `stuck`. Lines has, in
%   preorder, line(Depth, Term, Role) with one of these roles:
%
%     - `fact`, `builtin`, `absent`, rule(Origin, Number): a step of a proof.
%     - `opaque`: Term holds, but its proof is too large to keep.
%     - attempt(Origin, Number, Outcome): Term is a clause, Outcome as in attempts/3.
%     - `passed`, `failed`, `limit`, error(Text): what became of a literal of that clause.
%     - `known`: a fact that resembles the literal that failed.
%     - `more`: the remaining lines are left out.
%
%   Origin is `rules` or `background`.

explain(Rules, Goal, unknown) :-
    \+ predicate_property(Rules:Goal, defined),
    !.
explain(Rules, Goal, explanation(Verdict, Answer, Lines)) :-
    copy_term(Goal, Call),
    inferences(Inferences),
    bounded(Rules:Call, Inferences, Outcome),
    copy_term_nat(Call, Answer),
    (   Outcome == true
    ->  Verdict = holds,
        copy_term(Goal, Open),
        phrase((holds(Rules:Goal, 0, Rules), passed_over(Rules:Open)), All)
    ;   ( Outcome == false -> Verdict = fails ; Verdict = stuck ),
        phrase(fails(Rules:Goal, 0, Rules, []), All)
    ),
    shortened(All, Short),
    copy_term_nat(Short, Lines).

%!  fired(+Rules:atom, +Goal:callable, -Clauses:list) is det.
%
%   Clauses has fired(Number, Head, Body) for each clause of Goal's predicate that proves it, with the
%   bindings of the first proof. They are numbered from 1.

fired(Rules, Goal, Clauses) :-
    inferences(Inferences),
    findall(fired(Number, Goal, Body),
            (   open_clause(Rules:Goal, Body, Reference),
                nth_clause(_, Number, Reference),
                bounded(Rules:Body, Inferences, true)
            ),
            Found),
    copy_term_nat(Found, Clauses).

shortened(All, Lines) :-
    most_lines(Most),
    length(Kept, Most),
    append(Kept, [line(Depth, _, _)|_], All),
    !,
    append(Kept, [line(Depth, true, more)], Lines).
shortened(Lines, Lines).

holds(Module:Goal, Depth, Rules) -->
    { interpreter_inferences(Inferences) },
    (   { bounded(proof(Module:Goal, Proof), Inferences, true) }
    ->  trees(Proof, Depth, Rules)
    ;   [line(Depth, Goal, opaque)]
    ).

% A list's default holds for no reason of its own, so each rule above it shows where it stopped.
passed_over(Rules:Goal) -->
    { user_defined(Rules:Goal, Home),
      Home == Rules,
      inferences(Inferences),
      attempts(Rules:Goal, Inferences, Attempts),
      once(append(Earlier, [attempt(_, _-Body, proved)|_], Attempts)),
      Body == []
    },
    !,
    { include(is_failed_rule, Earlier, Failed) },
    clauses(Failed, Rules, 0, Rules, [Goal]).
passed_over(_) --> [].

% A clause that begins with var/1 only lists the values of an unbound argument.
is_failed_rule(attempt(_, _-[First|Literals], stopped(_, _, _, _))) :-
    First \= var(_),
    member(Literal, Literals),
    Literal == !,
    !.

trees([], _, _) --> [].
trees([Tree|Trees], Depth, Rules) --> tree(Tree, Depth, Rules), trees(Trees, Depth, Rules).

tree(builtin(Goal, Children), Depth, Rules) -->
    { Below is Depth + 1 },
    [line(Depth, Goal, builtin)],
    trees(Children, Below, Rules).
tree(more, Depth, _) --> [line(Depth, true, more)].
tree(absent(Goal), Depth, _) --> [line(Depth, \+ Goal, absent)].
tree(step(Goal, Ref, Children), Depth, Rules) -->
    { clause_property(Ref, predicate(Home:_)), origin(Home, Rules, Origin) },
    (   { clause_property(Ref, fact),
          ( Origin == background ; Depth > 0, predicate_property(Home:Goal, number_of_rules(0)) )
        }
    ->  [line(Depth, Goal, fact)]
    ;   { nth_clause(_, Number, Ref), Below is Depth + 1 },
        [line(Depth, Goal, rule(Origin, Number))],
        trees(Children, Below, Rules)
    ).

origin(Rules, Rules, rules) :- !.
origin(_, _, background).

% Seen holds the goals whose failure is being explained further up.
fails(Module:(\+ Goal), Depth, Rules, _) -->
    !,
    { copy_term(Goal, Copy) },
    holds(Module:Copy, Depth, Rules).
fails(Qualified, Depth, Rules, Seen) -->
    { Qualified = _:Goal, user_defined(Qualified, Home) },
    !,
    (   { Home \== Rules, predicate_property(Home:Goal, number_of_rules(0)) }
    ->  similar_facts(Home:Goal, Depth)
    ;   { worth_following(Goal, Seen) }
    ->  { inferences(Inferences), attempts(Home:Goal, Inferences, Attempts) },
        clauses(Attempts, Home, Depth, Rules, [Goal|Seen])
    ;   []
    ).
fails(_, _, _, _) --> [].

worth_following(Goal, Seen) :-
    most_nested(Most),
    length(Seen, Nested),
    Nested =< Most,
    \+ ( member(Earlier, Seen), Earlier =@= Goal ).

clauses([], _, _, _, _) --> [].
clauses([attempt(Number, Head-Body, Outcome)|Attempts], Home, Depth, Rules, Seen) -->
    { origin(Home, Rules, Origin), Below is Depth + 1 },
    (   { Origin-Body-Outcome == background-[]-mismatch, Attempts = [_, _, _|_] }
    ->  []                              % one of many facts, beside the rules of its predicate
    ;   [line(Depth, Head-Body, attempt(Origin, Number, Outcome))],
        progress(Outcome, Home, Below, Rules, Seen)
    ),
    clauses(Attempts, Home, Depth, Rules, Seen).

progress(stopped(Position, _-Literals, _, Cause), Home, Depth, Rules, Seen) -->
    { Position > 0 },
    !,
    { nth1(Position, Literals, Literal),
      findall(Earlier, (nth1(N, Literals, Earlier), N < Position), Passed),
      Below is Depth + 1
    },
    passed(Passed, Home, Depth, Rules),
    { told(Cause, Role) },
    [line(Depth, Literal, Role)],
    (   { Cause \== failed, Literal = (\+ Inner) }
    ->  fails(Home:Inner, Below, Rules, Seen)
    ;   fails(Home:Literal, Below, Rules, Seen)
    ).
progress(_, _, _, _, _) --> [].

% A count or a sum comes with the rows that went into it.
passed([], _, _, _) --> [].
passed([Literal|Literals], Home, Depth, Rules) -->
    [line(Depth, Literal, passed)],
    (   { gathers(Literal, _), copy_term(Literal, Copy), phrase(holds(Home:Copy, Depth, Rules), [_|Rows]) }
    ->  Rows
    ;   []
    ),
    passed(Literals, Home, Depth, Rules).

told(error(Error), error(Text)) :- !, describe(error(Error, _), String), atom_string(Text, String).
told(Cause, Cause).

% The first few facts that share the goal's first bound argument.
similar_facts(Home:Goal, Depth) -->
    { findall(line(Depth, Fact, known), limit(3, similar_fact(Home, Goal, Fact)), Lines) },
    Lines.

similar_fact(Home, Goal, Fact) :-
    compound(Goal),
    once(( arg(Place, Goal, Value), ground(Value) )),
    functor(Goal, Name, Arity),
    functor(Fact, Name, Arity),
    arg(Place, Fact, Value),
    open_clause(Home:Fact, true).
