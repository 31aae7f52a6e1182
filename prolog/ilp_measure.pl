:- module(ilp_measure,
          [ number_clauses/2,           % +Predicate, -Done
            covering/4,                 % +Predicate, +Inferences, +Blocks, -Done
            generates/6,                % +Module, +Head, +Goals, +Bound, +Examples, -Boolean
            name_uses/3                 % +Name, +Arity, -Uses
          ]).
:- set_module(base(system)).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- autoload(library(occurs), [occurrences_of_var/3]).
:- autoload(library(solution_sequences), [limit/2]).
:- use_module(ilp_bounded).
:- use_module(ilp_rows).

/** <module> What each clause of a consulted program covers

A predicate is [Module, Name, Arity], where Module holds the consulted text.
*/

%!  number_clauses(+Predicate, -Done) is det.
%
%   Define '$clause'(Args..., N) in the module: true once for each clause, numbered from 0,
%   that proves the goal. A cut hides the later clauses, as it does in the program.

number_clauses([Module, _, Arity], true) :-
    Longer is Arity+1,
    current_predicate(Module:'$clause'/Longer),
    !.
number_clauses([Module, Name, Arity], true) :-
    functor(Head, Name, Arity),
    findall(Head-Body, own_clause(Module:Head, Body), Clauses),
    Longer is Arity+1,
    dynamic(Module:'$clause'/Longer),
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
    Numbered =.. ['$clause'|Longer].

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
%   is run by itself, and -2, -3 and -4 say that it failed, succeeded and was stuck.

covering([Module, Name, Arity], Inferences, Blocks, true) :-
    number_clauses([Module, Name, Arity], _),
    length(Args, Arity),
    Goal =.. [Name|Args],
    numbered(Goal, N, Numbered),
    Budget = budget(Inferences, 0),
    scan(Blocks, Args, N, ( Module:Numbered ; N = -1 ), careful(Module:Goal, Numbered, Budget, N), Inferences).

careful(Module:Goal, Numbered, Budget, N) :-
    within(Budget, Module:Goal, Outcome),
    (   Outcome == true,
        Seen = seen([]),
        within(Budget, forall(Module:Numbered, ( arg(1, Seen, Ns), nb_setarg(1, Seen, [N|Ns]) )), _),
        arg(1, Seen, Found),
        member(N, Found)
    ;   ( Outcome == false -> N = -2 ; Outcome == true -> N = -3 ; N = -4 )
    ).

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
    findall(Query-Example, ( member(Example, Proved), query(Example, 0, Bound, Query) ), Trials),
    (   Trials \== [],
        bounded(forall(member(Query-Example, Trials), answers_rightly(Clause, Query, Example)), 1_000_000, true)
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

query([], _, _, []).
query([Value|Values], Place, Bound, [Arg|Args]) :-
    (   memberchk(Place, Bound) -> Arg = Value ; true ),
    Next is Place+1,
    query(Values, Next, Bound, Args).

answers_rightly(Clause, Query, Example) :-
    Most = 50,
    findall(Query, limit(Most, solve(Clause, Query)), Answers),
    (   length(Answers, Most) -> true ; \+ \+ memberchk(Example, Answers) ),
    forall(member(Answer, Answers), ( fill_free(Clause, Example, Answer), ground(Answer), solve(Clause, Answer) )).

% An argument that the clause never looks at is rightly left unbound.
fill_free(Clause, Example, Answer) :-
    arg(1, Clause, Args),
    fill_free(Args, Clause, Example, Answer).

fill_free([], _, [], []).
fill_free([Arg|Args], Clause, [Value|Values], [Found|Others]) :-
    (   var(Arg), occurrences_of_var(Arg, Clause, 1) -> Found = Value ; true ),
    fill_free(Args, Clause, Values, Others).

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
