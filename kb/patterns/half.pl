% Halving a number in successor notation.

pos(half(s(s(0)),s(0))).
pos(half(s(s(s(s(0)))),s(s(0)))).
pos(half(s(s(s(s(s(s(0)))))),s(s(s(0))))).
pos(half(s(s(s(s(s(s(s(s(s(s(0)))))))))),s(s(s(s(s(0))))))).
pos(half(s(s(s(s(s(s(s(s(s(s(s(s(0)))))))))))),s(s(s(s(s(s(0)))))))).

neg(half(s(s(s(0))),s(0))).
neg(half(s(s(s(s(0)))),s(0))).
neg(half(s(s(0)),s(s(0)))).
