:- module(ilp_open,
          [ open_goal/3                 % +Head, +Body, -Goal
          ]).
:- set_module(base(system)).
:- autoload(library(apply), [include/3]).
:- use_module(library(lists), [member/2]).

/** <module> The goals of a clause that can tell how it was called

In `sibling(X,Y) :- parent(P,X), parent(P,Y), X \== Y`, the test always gets both its arguments from
the goals before it, so it does the same whether or not the caller bound them. Only the other goals,
the open ones, decide whether a predicate's answers can be listed once for every way of calling it.
*/

%!  open_goal(+Head, +Body, -Goal) is nondet.
%
%   Goal is a cut, or a goal of Body that shares a variable with the rest of the clause and is the
%   first to mention it.

open_goal(Head, Body, Goal) :-
    phrase(open_goals(Body, Head, [], _), Goals),
    member(Goal, Goals).

% Outside holds the rest of the clause. Bound0 and Bound are the variables bound before and after.
open_goals(Goal, _, Bound, Bound) -->
    { var(Goal) ; Goal == ! },
    !,
    [Goal].
open_goals((A, B), Outside, Bound0, Bound) -->
    !,
    open_goals(A, Outside-B, Bound0, Bound1),
    open_goals(B, Outside-A, Bound1, Bound).
open_goals((A ; B), Outside, Bound0, Bound) -->
    !,
    open_goals(A, Outside, Bound0, Left),
    open_goals(B, Outside, Bound0, Right),
    { include(among(Left), Right, Bound) }.
open_goals((If -> Then), Outside, Bound0, Bound) -->
    !,
    open_goals((once(If), Then), Outside, Bound0, Bound).
open_goals((If *-> Then), Outside, Bound0, Bound) -->
    !,
    open_goals((once(If), Then), Outside, Bound0, Bound).
open_goals(A = B, _, Bound0, Bound) -->
    !,
    { ( closed(A, A, Bound0) ; closed(B, B, Bound0) ) -> term_variables(Bound0-A-B, Bound) ; Bound = Bound0 }.
open_goals(Goal, Outside, Bound0, Bound) -->
    { gathers(Goal, Inner, Result), closed(Inner, Outside-Result, Bound0) },
    !,
    { term_variables(Bound0-Result, Bound) }.
open_goals(Goal, Outside, Bound0, Bound) -->
    (   { closed(Goal, Outside, Bound0) } -> [] ; [Goal] ),
    { term_variables(Bound0-Goal, Bound) }.

gathers(findall(Template, Goal, List), Template-Goal, List).
gathers(aggregate_all(Spec, Goal, Result), Spec-Goal, Result).

% Each variable that Term shares with Outside is bound.
closed(Term, Outside, Bound) :-
    term_variables(Term, Own),
    term_variables(Outside, Others),
    forall(( member(Variable, Own), among(Others, Variable) ), among(Bound, Variable)).

among(Variables, Variable) :-
    member(Other, Variables),
    Other == Variable,
    !.
