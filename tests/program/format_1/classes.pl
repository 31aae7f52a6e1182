income(a1,52).
income(a2,83).
income(a3,73).
income(a4,90).
income(a5,28).
income(a6,18).
income(a7,61).
income(a8,69).
income(a9,71).
income(a10,82).
income(a11,92).
income(a12,61).
income(a13,58).
income(a14,61).
income(a15,81).
income(a16,82).
income(a17,47).
income(a18,78).
income(a19,63).
income(a20,22).
debt(a1,24).
debt(a2,9).
debt(a3,23).
debt(a4,28).
debt(a5,16).
debt(a6,16).
debt(a7,23).
debt(a8,5).
debt(a9,37).
debt(a10,17).
debt(a11,24).
debt(a12,37).
debt(a13,32).
debt(a14,16).
debt(a15,17).
debt(a16,26).
debt(a17,4).
debt(a18,17).
debt(a19,12).
debt(a20,14).
job(a1,permanent).
job(a3,permanent).
job(a4,temporary).
job(a5,permanent).
job(a6,temporary).
job(a7,freelance).
job(a8,freelance).
job(a9,permanent).
job(a10,permanent).
job(a11,permanent).
job(a12,permanent).
job(a13,temporary).
job(a14,permanent).
job(a15,freelance).
job(a16,permanent).
job(a17,temporary).
job(a18,permanent).
job(a19,temporary).
job(a20,temporary).

% Rules for decision/2, learned by ilp.
% They classify 20 of 20 training rows correctly.

% only lists the values of an unbound argument
decision(A,B) :- var(A), !, decision_row(A), decision(A,B).

% covers 3 positives, 0 negatives
decision(A,B) :- income(A,C), C =< 40, !, B = review.

% covers 8 positives, 0 negatives
decision(A,B) :- debt(A,C), C =< 20, !, B = grant.

% covers 9 positives, 0 negatives
decision(_,refuse).

% helper: covers no example by itself
decision_row(A) :- nonvar(A), !.
decision_row(A) :- distinct(A,(income(A,_) ; debt(A,_))).
