/** <module> Score a rules file on unseen examples, with none of ilp loaded

    swipl scripts/score.pl -- BACKGROUND RULES TEST

TEST holds pos(Goal) and neg(Goal) facts. The last line printed has the balanced accuracy,
the literals in RULES, and how many goals threw or passed a million inferences.
*/

:- module(score_rules, []).
:- use_module(library(aggregate)).
:- initialization(main, main).

main([Background, Rules, Test]) :-
    op(500, fy, user:(#)),
    user:consult([Background, Rules]),
    read_file_to_terms(Test, Examples, []),
    findall(Example-Verdict, (member(Example, Examples), verdict(Example, Verdict)), Verdicts),
    share(pos(_), proved, Verdicts, Recall),
    share(neg(_), proved, Verdicts, FalseAlarms),
    aggregate_all(count, member(_-stuck, Verdicts), Stuck),
    read_file_to_terms(Rules, Clauses, []),
    aggregate_all(count, (member(Clause, Clauses), literal(Clause)), Literals),
    format("~n~4f ~d ~d~n", [(1 + Recall - FalseAlarms) / 2, Literals, Stuck]).

verdict(Example, Verdict) :-
    arg(1, Example, Goal),
    (   current_predicate(_, user:Goal),
        catch(call_with_inference_limit(user:Goal, 1000000, End), _, End = inference_limit_exceeded)
    ->  ( End == inference_limit_exceeded -> Verdict = stuck ; Verdict = proved )
    ;   Verdict = failed
    ).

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
