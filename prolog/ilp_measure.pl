:- module(ilp_measure,
          [ number_clauses/2,           % +Predicate, -Done
            covering/4,                 % +Predicate, +Inferences, +Blocks, -Done
            generates/6,                % +Module, +Head, +Goals, +Bound, +Examples, -Boolean
            inferences_made/1,          % -Count
            name_uses/3                 % +Name, +Arity, -Uses
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2, nth0/3, same_length/2]).
:- autoload(library(occurs), [occurrences_of_var/3]).
:- autoload(library(solution_sequences), [limit/2]).
:- use_module(ilp_bounded).
:- use_module(ilp_rows).

/** <module> What each clause of a consulted program covers

A predicate is [Module, Name, Arity], where Module holds the consulted text.
*/

%!  number_clauses(+Predicate, -Done) is det.
%
%   Define ilp_numbered(Args..., N) in the module: true once for each clause, numbered from 0,
%   that proves the goal. A cut hides the later clauses, as it does in the program.

number_clauses([Module, _, Arity], true) :-
    Longer is Arity+1,
    current_predicate(Module:ilp_numbered/Longer),
    !.
number_clauses([Module, Name, Arity], true) :-
    functor(Head, Name, Arity),
    findall(Head-Body, own_clause(Module:Head, Body), Clauses),
    Longer is Arity+1,
    dynamic(Module:ilp_numbered/Longer),
    forall(nth0(N, Clauses, Head-Body),
           (   numbered(Head, N, Numbered),
               (   cuts(Body) -> Once = (Body, !) ; Once = (Body -> true) ),
               assertz(Module:(Numbered :- Once))
           )).

% The module also sees the background's definition, which is not the program's.
own_clause(Module:Head, Body) :-
    '$c_current_predicate'(_, Module:Head),
    \+ '$get_predicate_attribute'(Module:Head, imported, _),
    predicate_property(Module:Head, implementation_module(Module)),
    clause(Module:Head, Body).

numbered(Head, N, Numbered) :-
    Head =.. [_|Args],
    append(Args, [N], Longer),
    Numbered =.. [ilp_numbered|Longer].

cuts(Body) :-
    nonvar(Body),
    (   Body == !
    ->  true
    ;   ( Body = (A, B) ; Body = (A ; B) )
    ->  ( cuts(A) -> true ; cuts(B) )
    ;   ( Body = (_ -> Then) ; Body = (_ *-> Then) )
    ->  cuts(Then)
    ).

%!  covering(+Predicate, +Inferences, +Blocks, -Done) is det.
%
%   For each row, send the numbers of the clauses that prove it and then an end mark. After -1
%   the program proves the row if a clause does. Where something looped or threw, the program
%   is run by itself, and -2, -3 and -4 say that it failed, succeeded and was stuck. If it
%   succeeded, -5-N says that clause N was stuck.

covering([Module, Name, Arity], Inferences, Blocks, true) :-
    number_clauses([Module, Name, Arity], _),
    length(Args, Arity),
    Goal =.. [Name|Args],
    numbered(Goal, N, Numbered),
    (   \+ \+ ( own_clause(Module:Goal, Body), cuts(Body) ) -> Way = together ; Way = apart ),
    Careful = careful(Way, Module:Goal, Module:Numbered, N, budget(Inferences, 0), budget(Inferences, 0), Mark),
    scan(Blocks, Args, Mark, ( Module:Numbered, Mark = N ; Mark = -1 ), Careful, Inferences).

careful(Way, Goal, Numbered, N, Budget, ClauseBudget, Mark) :-
    within(Budget, Goal, Outcome),
    (   Outcome == true,
        clause_mark(Way, Numbered, N, ClauseBudget, Mark)
    ;   ( Outcome == false -> Mark = -2 ; Outcome == true -> Mark = -3 ; Mark = -4 )
    ).

% Without cuts, a clause that loops need not hide the ones below it.
clause_mark(apart, Numbered, N, Budget, Mark) :-
    findall(N, clause(Numbered, _), Candidates),
    member(N, Candidates),
    within(Budget, Numbered, Outcome),
    Outcome \== false,
    (   Outcome == true -> Mark = N ; Mark is -5-N ).
clause_mark(together, Numbered, N, Budget, Mark) :-
    Seen = seen([]),
    within(Budget, forall(Numbered, ( arg(1, Seen, Ns), nb_setarg(1, Seen, [N|Ns]) )), _),
    arg(1, Seen, Found),
    member(Mark, Found).

%!  generates(+Module, +Head, +Goals, +Bound, +Examples, -Boolean) is det.
%
%   Whether the clause answers rightly when only the places Bound, counted from 0, are bound.
%   It is tried on some of the Examples, lists of arguments, that it proves: the answers must
%   include the example, unless there are very many, and each must hold when asked for in full.

generates(Module, Head, Goals, Bound, Examples, Boolean) :-
    Head =.. [_|Args],
    conjunction(Goals, Body),
    Clause = clause(Args, Module:Body),
    findall(Example, limit(20, ( member(Example, Examples), proves(Clause, Example) )), Proved),
    findall(Key, ( member(Example, Proved), key(Bound, Example, Key) ), Keys),
    sort(Keys, Distinct),
    (   Distinct \== [],
        forall(member(Key, Distinct), bounded(answers_rightly(Clause, Bound, Key, Proved), 1_000_000, true))
    ->  Boolean = true
    ;   Boolean = false
    ).

conjunction([], true).
conjunction([Goal|Goals], (Goal, Body)) :-
    conjunction(Goals, Body).

proves(Clause, Example) :-
    bounded(solve(Clause, Example), 20_000, true).

solve(Clause, Args) :-
    copy_term(Clause, clause(Args, Body)),
    call(Body).

key([], _, []).
key([Place|Places], Args, [Value|Values]) :-
    nth0(Place, Args, Value),
    key(Places, Args, Values).

answers_rightly(Clause, Bound, Key, Examples) :-
    Most = 50,
    Examples = [First|_],
    same_length(First, Query),
    key(Bound, Query, Key),
    findall(Query, limit(Most, solve(Clause, Query)), Answers),
    (   length(Answers, Most) -> true ; forall(member(Query, Examples), memberchk(Query, Answers)) ),
    forall(member(Answer, Answers), ( fill_free(Clause, First, Answer), ground(Answer), solve(Clause, Answer) )).

% An argument that the clause never looks at is rightly left unbound.
fill_free(Clause, Example, Answer) :-
    arg(1, Clause, Args),
    fill_free(Args, Clause, Example, Answer).

fill_free([], _, [], []).
fill_free([Arg|Args], Clause, [Value|Values], [Found|Others]) :-
    (   var(Arg), occurrences_of_var(Arg, Clause, 1) -> Found = Value ; true ),
    fill_free(Args, Clause, Values, Others).

%!  inferences_made(-Count) is det.

inferences_made(Count) :-
    statistics(inferences, Count).

%!  name_uses(+Name, +Arity, -Uses) is det.
%
%   Uses holds `imported` if the background has imported the predicate, so that plain clauses
%   for it would be refused, and `operator` if Name is one.

name_uses(Name, Arity, Uses) :-
    functor(Head, Name, Arity),
    findall(Use, name_use(Name, Head, Use), Uses).

name_use(_, Head, imported) :-
    once('$c_current_predicate'(_, user:Head)),
    '$get_predicate_attribute'(user:Head, imported, _).
name_use(Name, _, operator) :-
    once(current_op(_, _, user:Name)).
