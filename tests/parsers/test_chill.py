"""Parsers learned by CHILL, judged by a fresh swipl."""

import json
import random
import re
from collections import Counter

import pytest

import ilp
from ilp.learners.chill.derivations import choices, derivations
from ilp.logic.printer import format_term
from ilp.logic.terms import Struct

CORPUS = ("kb/parser/sentences.pl", "kb/parser/tags.pl")


def learned(examples, program="", **keywords):
    task = ilp.Task("parse/2", ilp.Background(program=program), examples)
    with task.background:
        return ilp.learn(task, "chill", **keywords)


def random_tree(rng, words):
    if len(words) == 1 and rng.random() < 0.7:
        return words[0]
    cut = rng.randrange(len(words))
    parts = (
        [words[:cut], words[cut:]] if cut else [words] if rng.random() < 0.3 else [[word] for word in words]
    )
    return Struct(rng.choice("fg"), tuple(random_tree(rng, part) for part in parts))


def random_corpus(seed):
    rng = random.Random(seed)
    sentences = dict.fromkeys(tuple(rng.choices("abcd", k=rng.randint(1, 5))) for _ in range(40))
    return [(words, random_tree(rng, words)) for words in sentences]


@pytest.fixture(scope="module")
def parser(root, tmp_path_factory):
    file = tmp_path_factory.mktemp("parser") / "parser.pl"
    task = ilp.load(*(root / each for each in CORPUS))
    with task.background:
        file.write_text(str(ilp.learn(task, "chill", standalone=True)))
    return file


@pytest.mark.parametrize("seed", range(3))
def test_it_ends_on_any_words_with_at_most_one_tree_of_them(seed, swipl):
    rng, rules = random.Random(seed), learned(random_corpus(seed))
    sentences = format_term(tuple(tuple(rng.choices("abcdxy", k=rng.randint(0, 30))) for _ in range(100)))
    leaves = "leaves(T) --> {compound(T), !, T =.. [_|Parts]}, foldl(leaves, Parts).\nleaves(W) --> [W].\n"
    goal = (
        f"forall(member(Words, {sentences}), (findall(T, parse(Words, T), Trees),"
        " (Trees = [] ; Trees = [Tree], phrase(leaves(Tree), Words)))), \\+ parse(_, _)"
    )
    assert swipl.holds(goal, leaves, rules)


def test_each_control_rules_record_is_that_of_swipl(swipl):
    task = ilp.Task("parse/2", ilp.Background(), random_corpus(3))
    rules, goals = ilp.learn(task, "chill"), []
    for words, steps in derivations(task):
        for ((first, second, last, *around), arity), functor in choices(words, steps, range(1, 6)):
            args = format_term((arity, tuple(around[:2]), (first, second), last, tuple(around[2:])))[1:-1]
            goals.append(f"asked(parse_reduces(_,{args}), {format_term(functor or 'none')}).\n")
    goal = (
        "forall((asked(G, Right), once((clause(G, Body, Ref), Body, G =.. [_,F,N|_], parse_operator(F,N)))),"
        " (nth_clause(_, Number, Ref), (F == Right -> Is = right ; Is = wrong),"
        " format('~w ~w~n', [Number, Is])))"
    )
    found = Counter(swipl(goal, "".join(goals), rules).splitlines())
    records = re.findall(r"% right in (\d+) situations?, wrong in (\d+)", str(rules))
    assert len(records) > 5
    assert records == [
        (str(found[f"{n} right"]), str(found[f"{n} wrong"])) for n in range(1, len(records) + 1)
    ]


def test_classes_are_invented_where_the_background_has_none(root, parser, swipl):
    assert "invented" not in parser.read_text()
    task = ilp.load(root / CORPUS[0])
    theory = ilp.learn(task, "chill")
    assert theory.covered.pos == len(task.pos)
    members = [swipl.answers(f"{each.name}(_)", theory) for each in theory.invented]
    assert {"of", "with", "near"} in [{re.search(r"\((.*)\)", fact)[1] for fact in each} for each in members]
    assert not ilp.learn(task, "chill", invention=False).invented


def test_the_background_may_have_rules(swipl):
    def example(word):
        return (word, "runs"), Struct("s", (Struct("name" if word.istitle() else "noun", (word,)), "runs"))

    program = "capital(W) :- sub_atom(W, 0, 1, _, C), char_type(C, upper(_))."
    rules = learned(map(example, ["Ann", "Bo", "Cy", "dog", "cat", "elk"]), program)
    assert swipl.holds(
        "parse(['Di',runs], s(name('Di'),runs)), parse([ox,runs], s(noun(ox),runs))", program, rules
    )


def test_a_relation_between_words_decides_an_attachment(swipl):
    takes = {(f"v{n}", f"p{(n + step) % 6}") for n in range(6) for step in range(3)}
    examples = [
        ((v, p), Struct("idiom" if (v, p) in takes else "plain", (v, p)))
        for v in sorted({v for v, _ in takes})
        for p in sorted({p for _, p in takes})
    ]
    program = "".join(f"takes({v},{p}).\n" for v, p in sorted(takes)) + "takes(v9,p9).\n"
    assert swipl.holds("parse([v9,p9], idiom(v9,p9))", program, learned(examples, program))


def test_trees_may_hold_lists_numbers_and_odd_words(swipl):
    examples = [((n, "it's", "Z"), Struct("sum", ((n, "it's"), "Z"))) for n in range(4)]
    assert swipl.holds("parse([9,'it''s','Z'], sum([9,'it''s'],'Z'))", learned(examples))


def test_helpers_keep_clear_of_the_background(swipl):
    program = "parse_step(1,2,3,4,5).\n"
    rules = learned([(("a", "b"), Struct("f", ("a", "b")))], program)
    assert swipl.holds("parse([a,b], f(a,b)), parse_step(1,2,3,4,5)", program, rules)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "message"),
    [
        ("parse([a,b], f(b,a))", "the leaf b where word 1 is a"),
        ("parse([a,b], f(a,b,c))", "the leaf c where no word is left"),
        ("parse([a,b,c], f(a,b))", "lacks the last 1 word"),
        ("parse(a, f(a))", "must be a list"),
    ],
)
def test_a_tree_that_is_not_of_its_words_is_refused_with_its_line(cli, write, example, message):
    done = cli("learn", write("bad.pl", f"pos(parse([a], f(a))).\n\npos({example}).\n"), "--learner", "chill")
    assert done.returncode and "bad.pl:3: " in done.stderr and message in done.stderr


@pytest.mark.slow
def test_the_commands_treat_it_as_a_function(cli, parser):
    scores = json.loads(cli("test", parser, *CORPUS, "--json").stdout)
    assert (scores["scored_as"], scores["recall"]) == ("function", 1)
    folds = json.loads(cli("cv", *CORPUS, "--learner", "chill", "--json").stdout)
    assert folds["scored_as"] == "function" and folds["recall"] > 0.9
    assert "vp(follows,np(the,quiet,miller))" in cli("predict", parser, CORPUS[1], "kb/parser/new.pl").stdout
    one = cli("predict", parser, CORPUS[1], "--goal", "parse([clara,waits],Tree)").stdout
    assert one.startswith("parse([clara,waits],s(np(clara),vp(waits))).")
    why = cli("explain", parser, CORPUS[1], "--goal", "parse([clara,waits],Tree)").stdout
    assert "np from clara, before waits   % by control rule" in why and "tag(clara,name)" in why
    why_not = cli("explain", parser, CORPUS[1], "--goal", "parse([clara,waits],s(clara,vp(waits)))").stdout
    assert "does not hold" in why_not and "the goal needs no reduction here" in why_not
