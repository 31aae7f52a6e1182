"""What Prolog's built-ins mean: the one table that every other module asks."""

from ilp.logic.terms import Predicate


def _predicates(text: str) -> frozenset[Predicate]:
    """Each digit after the slash is an arity."""
    entries = (entry.rpartition("/") for entry in text.split())
    return frozenset(Predicate(name, int(arity)) for name, _, arities in entries for arity in arities)


UNIFY = Predicate("=", 2)
DIFFERENT = Predicate("\\=", 2)
NUMBER = Predicate("number", 1)
"""The guard that keeps a comparison from throwing on an unknown."""

IDENTICAL, NOT_IDENTICAL = Predicate("==", 2), Predicate("\\==", 2)
ONCE, DISTINCT = Predicate("once", 1), Predicate("distinct", 1)
AGGREGATE_ALL = Predicate("aggregate_all", 3)
GATHERING = _predicates("findall/3 aggregate_all/3")
"""The second argument is a goal."""

CONTROL = _predicates(r",/2 ;/2 |/2 ->/2 *->/2 \+/1 not/1 once/1 ignore/1 forall/2 distinct/1")
"""Every argument is a goal."""

NEGATIONS = _predicates(r"\+/1 not/1")

COMMITTING = _predicates(r"!/0 ;/2 |/2 ->/2 *->/2")
"""Cuts and choices between branches, past which no literal may be moved."""

TESTS = _predicates(r"\+/1 \=/2 ==/2 \==/2 </2 >/2 =</2 >=/2 =:=/2 =\=/2 @</2 @>/2 @=</2 @>=/2 number/1")
"""They bind nothing, and are wrong or throw when their variables are unbound."""

EQUALITIES = _predicates(r"=/2 ==/2")

INEQUALITIES = _predicates(r"\=/2 \==/2 dif/2")

COMPARISONS = _predicates(r"</2 >/2 =</2 >=/2")
"""They order two numbers."""

ARITHMETIC = _predicates(r"</2 >/2 =</2 >=/2 =:=/2 =\=/2 is/2 succ/2 plus/3 #=/2")
"""They need numbers."""

PURE = _predicates(r"""
    ,/2 ;/2 |/2 true/0 fail/0 false/0 =/2 is/2 </2 >/2 =</2 >=/2 =:=/2 =\=/2 succ/2 plus/3 between/3
    length/2 functor/3 arg/3 =../2 dif/2 phrase/23 atom_codes/2 atom_chars/2 atom_length/2 atom_concat/3
    char_code/2 sub_atom/5 number_codes/2 maplist/2345 foldl/456 >>/2345 member/2 append/23 nth0/34
    nth1/34 last/2 reverse/2 select/3 permutation/2 nextto/3 sum_list/2 sumlist/2 max_list/2 min_list/2
    numlist/3 msort/2 sort/24 keysort/2 pairs_keys/2 pairs_values/2 pairs_keys_values/3 gen_assoc/3
    #=/2 #\=/2 #</2 #>/2 #=</2 #>=/2 in/2 ins/2
""")
"""Their answers are the same in every binding pattern that does not throw."""

TYPE_CHECKS = _predicates("integer/1 number/1 float/1 atom/1 atomic/1 is_list/1 nonvar/1 ground/1 must_be/2")
"""They refuse an unbound argument, so a rule that they guard gives all its answers or none."""

UPDATES = _predicates("""
    abolish/12 assert/12 asserta/12 assertz/12 consult/1 erase/1 flag/3 gensym/2 load_files/12
    nb_setval/2 b_setval/2 recorda/23 recordz/23 retract/1 retractall/1 set_flag/2
""")
"""They change the database."""

RESERVED = _predicates(r"""
    ,/2 ;/2 |/2 ->/2 *->/2 \+/1 !/0 :-/12 ?-/1 -->/2 =>/2 :/2 [|]/2 call/12345678 true/0 fail/0 false/0
    catch/3 throw/1 halt/01 =/2 \=/2 ==/2 \==/2 </2 >/2 =</2 >=/2 =:=/2 =\=/2 is/2 @</2 @>/2 @=</2 @>=/2
    var/1 nonvar/1 atom/1 atomic/1 number/1 integer/1 float/1 compound/1 callable/1 rational/1 string/1
    arg/3 dynamic/1 discontiguous/1 multifile/1 initialization/1 table/1 redefine_system_predicate/1
    term_expansion/24 goal_expansion/24 end_of_file/0
""")
"""A definition would be ignored, or break other clauses."""

PROTECTED = _predicates("""
    =../2 abolish/1 acyclic_term/1 asserta/1 assertz/1 at_end_of_stream/01 atom_chars/2 atom_codes/2
    atom_concat/3 atom_length/2 bagof/3 char_code/2 char_conversion/2 clause/2 close/12 compare/3
    copy_term/2 current_char_conversion/2 current_input/1 current_op/3 current_output/1
    current_predicate/1 current_prolog_flag/2 findall/3 flush_output/01 functor/3 get_byte/12 get_char/12
    get_code/12 ground/1 keysort/2 length/2 message_queue_create/2 message_queue_destroy/1
    message_queue_property/2 mutex_create/2 mutex_destroy/1 mutex_lock/1 mutex_property/2 mutex_trylock/1
    mutex_unlock/1 nl/01 number_chars/2 number_codes/2 numbervars/3 once/1 op/3 open/34 peek_byte/12
    peek_char/12 peek_code/12 phrase/23 predicate_property/2 put_byte/12 put_char/12 put_code/12 read/12
    read_term/23 repeat/0 retract/1 retractall/1 set_input/1 set_output/1 set_prolog_flag/2
    set_stream_position/2 setof/3 sort/2 stream_property/2 sub_atom/5 subsumes_term/2 term_variables/2
    thread_create/3 thread_detach/1 thread_get_message/123 thread_peek_message/12 thread_property/2
    thread_self/1 thread_send_message/2 thread_signal/2 unify_with_occurs_check/2 with_mutex/2 write/12
    write_canonical/12 write_term/23 writeq/12
""")
"""ISO built-ins, which a file may define only after `redefine_system_predicate/1`."""
