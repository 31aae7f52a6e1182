%!  judge is det.
%
%   Print how many pos/1 examples get the right first answer from past/2, and how many clauses it has.

judge :-
    aggregate_all(count, (pos(past(Verb, Past)), once(past(Verb, Answer)), Answer == Past), Right),
    predicate_property(past(_, _), number_of_clauses(Clauses)),
    format("~d ~d~n", [Right, Clauses]).
