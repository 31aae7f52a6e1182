% For the rest of this file, arithmetic is compiled.
:- set_prolog_flag(optimise, true).

% A pair is an answer if a rule with points above 0 holds of it. Each clause that holds adds its points once.
% The confidence is Ceiling times the logistic function of their sum. The surest answer comes first.
ranked_answer(Rules, Subjects, Objects, Ceiling, A, B, Confidence) :-
    findall(found(A,B,Points,Id), ranked_rule(Rules, Id, A, B, Points), Found),
    sort(0, @>, Found, Distinct),
    ranked_pairs(Distinct, Subjects, Objects, Ceiling, Answers),
    sort(3, @>=, Answers, Ranked),
    ranked_member(Ranked, A, B, Confidence).

ranked_rule(Rules, N, A, B, Points) :-
    (   var(A), nonvar(B), current_prolog_flag(iso, false)
    ->  Head =.. [Rules,path(N),A,B,_,Points],
        clause(Head, Body, _),
        ranked_backwards(Body, true, Goal),
        call(Goal)
    ;   call(Rules, path(N), A, B, _, Points)
    ).
ranked_rule(Rules, N, A, B, Points) :-
    call(Rules, named(N), A, B, _, Points).

% With only the object given, a path's facts are looked up from that end.
ranked_backwards(Body, Later, Goal) :-
    (   Body = (Edge, Rest), predicate_property(Edge, number_of_rules(0))
    ->  ranked_backwards(Rest, (Edge, Later), Goal)
    ;   Goal = (Later, Body)
    ).

ranked_pairs([], _, _, _, []).
ranked_pairs([found(A,B,Most,_)|Found], Subjects, Objects, Ceiling, Answers) :-
    ranked_sum(Found, A, B, Most, Sum, Rest),
    (   Most > 0
    ->  findall(Points, (call(Subjects, A, B, Points) ; call(Objects, B, A, Points)), Adjustments),
        ranked_total(Adjustments, Sum, Total),
        Confidence is Ceiling / (1 + exp(-max(Total, -700))),
        Answers = [answer(A,B,Confidence)|More]
    ;   Answers = More
    ),
    ranked_pairs(Rest, Subjects, Objects, Ceiling, More).

ranked_sum([found(A,B,Points,_)|Found], A, B, Before, Sum, Rest) :-
    !,
    After is Before + Points,
    ranked_sum(Found, A, B, After, Sum, Rest).
ranked_sum(Rest, _, _, Sum, Sum, Rest).

ranked_total([], Total, Total).
ranked_total([Points|More], Before, Total) :-
    After is Before + Points,
    ranked_total(More, After, Total).

ranked_member([answer(A,B,Confidence)|_], A, B, Confidence).
ranked_member([_|Answers], A, B, Confidence) :-
    ranked_member(Answers, A, B, Confidence).
