:- use_module(library(plunit)).
:- use_module('../../prolog/ilp_kb').
:- use_module('../../prolog/ilp_query').

query_edge(a, b).
query_edge(b, c).
query_loop(X) :- X == b, query_loop(X).

:- begin_tests(ilp_query).

examples([packed(0, 3, 2, Text)]) :-
    maplist(term_id, [a, b, b, c, a, c], Ids),
    findall(Code, ( member(Id, Ids), member(Half, [Id >> 14, Id /\ 0x3fff]), Code is 0x4e00+Half ), Codes),
    string_codes(Text, Codes).

test(a_digit_for_each_example, Result == [["110", false], ["001", false]]) :-
    examples(Blocks),
    outcomes([[t(X, Y), query_edge(X, Y)], [t(X, Y), \+ query_edge(X, Y)]], Blocks, none, 10_000, Result).

test(a_limit_is_not_failure, Result == [["121", false]]) :-
    examples(Blocks),
    outcomes([[t(X, _), \+ query_loop(X)]], Blocks, none, 10_000, Result).

test(recursion_is_looked_up, First-Again == [["001", false]]-[["001", false]]) :-
    examples(Blocks),
    Clauses = [[t(X, Y), query_edge(X, Z), t(Z, Y)]],
    outcomes(Clauses, Blocks, rows(key, 2, Blocks), 10_000, First),
    outcomes(Clauses, Blocks, stored(key), 10_000, Again).

test(positives_that_are_gone, Result == missing) :-
    outcomes([], [], stored(unknown), 10_000, Result).

test(last_calls, Goals == [query_loop(b), query_loop(c), query_loop(b)]) :-
    examples(Blocks),
    last_calls([t(X, _), query_edge(X, Z), query_loop(Z)], Blocks, none, 10_000, [[query_loop, 1]], Goals).

:- end_tests(ilp_query).
