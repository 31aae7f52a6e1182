:- use_module(library(plunit)).
:- use_module('../../prolog/ilp_kb').
:- use_module('../../prolog/ilp_rows').

:- begin_tests(kb).

test(known_terms_keep_their_ids, Ids == [3, 1, 2, 0, 4, 4]) :-
    agree_symbols(0, [a, 1, 1.0, f([x])]),
    maplist(term_id, [f([x]), 1, 1.0, a, "a", "a"], Ids).
test(unconfirmed_ids_are_forgotten, Ids == [3, 4, 1]) :-
    agree_symbols(0, [a]),
    maplist(term_id, [b, f(b)], _),
    agree_symbols(1, [c, d]),
    maplist(term_id, [f(b), b, c], Ids).
test(ids_survive_growth_backtracking_and_collection) :-
    agree_symbols(0, []),
    forall(between(0, 5000, N), term_id(f(N, [N]), N)),
    garbage_collect,
    forall(between(0, 5000, N), id_term(N, f(N, [N]))).
test(unknown_id, fail) :-
    agree_symbols(0, [a]),
    id_term(1, _).
test(packed_rows, all(Start-Rows == [7-[[b, a], [b, b]]])) :-
    agree_symbols(0, [a, b]),
    block([packed(7, 2, 2, "\u4e00\u4e01\u4e00\u4e00\u4e00\u4e01\u4e00\u4e01")], Start, Rows).

:- end_tests(kb).
