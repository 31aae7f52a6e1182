/** <module> Score a rules file on unseen examples, with none of ilp loaded

    swipl scripts/score.pl -- BACKGROUND RULES TEST

TEST holds pos(Goal) and neg(Goal) facts. The last line printed has the balanced accuracy,
the literals in RULES, and how many goals threw or passed a million inferences. A fact outputs(Places)
in TEST marks a function: its accuracy is then at most the share of positives that it computes first.
*/

:- module(score_rules, []).
:- use_module(library(aggregate)).
:- initialization(main, main).

main([Background, Rules, Test]) :-
    op(500, fy, user:(#)),
    user:consult([Background, Rules]),
    read_file_to_terms(Test, Facts, []),
    ( selectchk(outputs(Places), Facts, Examples) -> true ; Places = [], Examples = Facts ),
    findall(Example-Verdict, (member(Example, Examples), verdict(Example, Verdict)), Verdicts),
    share(pos(_), proved, Verdicts, Recall),
    share(neg(_), proved, Verdicts, FalseAlarms),
    aggregate_all(count, member(_-stuck, Verdicts), Stuck),
    read_file_to_terms(Rules, Clauses, []),
    aggregate_all(count, (member(Clause, Clauses), literal(Clause)), Literals),
    computed_share(Places, Examples, Computed),
    format("~n~4f ~d ~d~n", [min((1 + Recall - FalseAlarms) / 2, Computed), Literals, Stuck]).

computed_share([], _, 1) :- !.
computed_share(Places, Examples, Share) :-
    findall(pos(Goal)-Verdict, (member(pos(Goal), Examples), first_answer(Places, Goal, Verdict)), Verdicts),
    share(pos(_), right, Verdicts, Share).

first_answer(Places, Goal, Verdict) :-
    Goal =.. [Name|Arguments],
    findall(Open, (nth1(Place, Arguments, Argument), ( memberchk(Place, Places) -> true ; Open = Argument )), Opened),
    Call =.. [Name|Opened],
    ( verdict(pos(Call), proved), Call == Goal -> Verdict = right ; Verdict = wrong ).

verdict(Example, Verdict) :-
    arg(1, Example, Goal),
    (   current_predicate(_, user:Goal),
        catch(call_with_inference_limit(user:Goal, 1000000, End), _, End = inference_limit_exceeded)
    ->  ( End == inference_limit_exceeded -> Found = stuck ; Found = proved )
    ;   Found = failed
    ),
    Verdict = Found.

share(Class, Verdict, Verdicts, Share) :-
    aggregate_all(count, member(Class-Verdict, Verdicts), Some),
    aggregate_all(count, member(Class-_, Verdicts), All),
    Share is Some / All.

%   Succeeds once for each literal, those under a negation included.
literal((:- _)) :- !, fail.
literal((Left :- Right)) :- !, ( literal(Left) ; literal(Right) ).
literal((Left, Right)) :- !, ( literal(Left) ; literal(Right) ).
literal(\+ Goal) :- !, literal(Goal).
literal(_).
