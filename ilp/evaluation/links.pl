% Loaded after a graph's rules, so that only what is wanted has to be sent to Python.

% The answers with one end given. Level counts the different confidences above an answer's.
'ilp levels'(Scorer, GivenEnd, Given, Answer, Level) :-
    (   GivenEnd =:= 0 -> Goal =.. [Scorer,Given,End,C] ; Goal =.. [Scorer,End,Given,C] ),
    findall(C-End, Goal, Found),
    sort(1, @>=, Found, Ranked),
    Ranked = [Best-_|_],
    'ilp level'(Ranked, Best, 0, Answer, Level).

'ilp level'([C-End|Ranked], Above, Before, Answer, Level) :-
    (   C < Above -> Here is Before + 1 ; Here = Before ),
    (   Answer = End, Level = Here ; 'ilp level'(Ranked, C, Here, Answer, Level) ).

% The pairs that a precise rule counts for.
'ilp proposed'(Rules, Least, A, B) :-
    Head =.. [Rules,_,A,B,Precision,Points],
    context_module(Module),
    ilp_flags:open_clause(Module:Head, Body),
    Precision >= Least,
    Points > 0,
    call(Body).

% The number of the first rule that counts for a pair.
'ilp first rule'(Rules, A, B, Number) :-
    (   call(Rules, Id, A, B, _, Points), Points > 0 -> arg(1, Id, Number) ).

'ilp surest clause'(Scorer, A, B, Number) :-
    Head =.. [Scorer,A,B,Confidence],
    context_module(Module),
    findall(Confidence-Clause, ( ilp_flags:open_clause(Module:Head, Body, Clause), call(Body) ), Found),
    sort(1, @>=, Found, [_-Surest|_]),
    nth_clause(_, Number, Surest).
