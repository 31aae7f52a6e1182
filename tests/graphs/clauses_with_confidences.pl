% Rules for a graph's missing facts, learned by ilp.
% predicted_r(A,B,Confidence) predicts r(A,B) from the known facts; the first answer is the surest.
% A rule's confidence is the share of known facts among the pairs that it derives.

:- _ = learned([(predicted_parent)/3, (predicted_husband)/3, (predicted_brother)/3,
       (predicted_sister)/3], [kind(graph)]).

% derives 13 known facts and 0 other pairs
predicted_parent(A,B,1.0) :- husband(A,C), parent(C,B), A \= C, A \= B, C \= B.

% derives 26 known facts and 2 other pairs
predicted_parent(A,B,0.929) :-
    parent(A,C),
    parent(D,C),
    parent(D,B),
    A \= C,
    A \= D,
    A \= B,
    C \= D,
    C \= B,
    D \= B.

% derives 13 known facts and 2 other pairs
predicted_parent(A,B,0.867) :- husband(C,A), parent(C,B), A \= C, A \= B, C \= B.

% derives 6 known facts and 1 other pair
predicted_brother(A,B,0.857) :- sister(B,A), A \= B, once((brother(A,C), B \= C)).

% derives 11 known facts and 1 other pair
predicted_sister(A,B,0.917) :-
    parent(C,A),
    parent(C,B),
    A \= C,
    A \= B,
    C \= B,
    once((sister(A,D), B \= D)).
