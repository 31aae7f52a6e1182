import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import ilp
from ilp.errors import InputError
from ilp.learners import id3
from ilp.learners.id3.prune import LONE_ERRORS, TEST_COST, expected_errors
from ilp.learners.id3.splits import between
from ilp.report.tree import tree_dot, tree_text
from ilp.search.gain import entropy
from ilp.work.events import Run
from tests.frames import to_table


def grow(columns, run=None, **settings):
    return id3.fit(to_table(columns, "label"), id3.TreeSettings(**settings), run or Run())


def predictions(tree, columns):
    return [tree.classes[place] for place in tree.predict(to_table(columns, features=list(columns)))]


def test_entropy_of_nine_and_five():
    assert entropy([9, 5]) == pytest.approx(0.940, abs=5e-4)


@pytest.mark.parametrize("settings", [{}, {"textbook": True}, {"criterion": "ratio"}])
def test_office(kb, settings):
    tree = grow(pd.read_csv(kb / "office/office.csv"), **settings)
    assert (
        tree_text(tree)
        == "size = large\n|   dept = cs: yes (2)\n|   dept = ee: no (1)\nsize = small: no (2)\n"
    )
    assert (tree.max_depth, tree.mean_leaf_depth, tree.mean_example_depth) == (2, 5 / 3, 8 / 5)


def test_the_command_traces_gains_and_shows_the_tree(cli, tmp_path):
    drawing = tmp_path / "office.dot"
    done = cli("learn", "kb/office/office.csv", "--learner", "id3", "--trace", "--tree", drawing)
    assert "* gain 0.420  size" in done.stderr and "gain 0.020  status" in done.stderr
    assert "|   dept = cs: yes (2)" in done.stderr
    assert "at most 2, on average 1.67 over leaves and 1.60 over examples" in done.stderr
    assert drawing.read_text().startswith("digraph")
    assert "status" not in done.stdout


def plain_gain(cells, labels, numeric):
    """The best gain of one attribute, straight from the definition."""

    def bits(group):
        return -sum(n / len(group) * math.log2(n / len(group)) for n in Counter(group).values())

    def gain(keys):
        parts = [
            [label for key, label in zip(keys, labels, strict=True) if key == part] for part in set(keys)
        ]
        return bits(labels) - sum(len(part) / len(labels) * bits(part) for part in parts)

    if not numeric:
        return gain(cells)
    return max(gain([None if c is None else c <= cut for c in cells]) for cut in set(cells) - {None})


@pytest.mark.parametrize("seed", range(4))
def test_every_node_has_the_gains_and_counts_of_the_definition(messy, seed):
    frame, labels = messy(seed, rows=60)
    table = to_table(frame.assign(label=labels), "label")
    tree = id3.fit(table, id3.TreeSettings(prune=False), Run(tracing=True))
    stack = [(tree.root, table)]
    while stack:
        node, here = stack.pop()
        classes = here.label.cells()
        assert node.counts == [classes.count(label) for label in tree.classes]
        varying = {column.name: column for column in here.features if len(set(column.cells())) > 1}
        assert bool(node.branches) == (len(set(classes)) > 1 and bool(varying))
        if node.branches:
            wanted = {name: plain_gain(c.cells(), classes, c.numeric) for name, c in varying.items()}
            assert dict(node.gains) == pytest.approx(wanted, abs=1e-9)
            places = node.route(varying[node.attribute])
            stack += [(branch.node, here.take(places == n)) for n, branch in enumerate(node.branches)]


def test_gain_ratio_resists_many_values():
    columns = {"code": list("aabbccddeeff"), "side": list("llllllrrrrrr"), "noise": list("xy" * 6)}
    columns["label"] = list("ppppppnnnnnn")
    assert grow(columns).root.attribute == "code"
    assert grow(columns, criterion="ratio").root.attribute == "side"


def test_the_even_split_keeps_the_depth_low():
    columns = {"n": list(range(16)), "label": [f"c{n}" if n > 7 else f"d{n % 2}" for n in range(16)]}
    columns = {"pad": ["x"] * 16} | columns
    assert grow(columns, criterion="even").max_depth == 4 < grow(columns).max_depth


def test_an_unseen_value_gets_its_nodes_majority(kb):
    tree = grow(pd.read_csv(kb / "office/office.csv"))
    assert predictions(tree, {"size": ["large", "huge", None], "dept": ["art", "cs", "cs"]}) == [
        "yes",
        "no",
        "no",
    ]


def test_a_gap_seen_in_training_has_its_own_branch():
    tree = grow({"age": [1, 2, 8, 9, None, None], "label": list("aabbcc")})
    assert tree_text(tree) == "age <= 5: a (2)\nage > 5: b (2)\nage missing: c (2)\n"


def test_conflicting_rows_end_in_their_majority():
    tree = grow({"a": list("xxxy"), "same": list("kkkk"), "label": list("pnnp")})
    assert tree_text(tree) == "a = x: n (3, 1 wrong)\na = y: p (1)\n"


def test_pruning_removes_noise_and_keeps_parity():
    rng = np.random.default_rng(0)
    columns = {name: rng.choice(["u", "v"], 400) for name in "ab"}
    columns["label"] = np.where((columns["a"] == columns["b"]) ^ (rng.random(400) < 0.05), "p", "n")
    assert len(grow(columns).root.leaves()) == 4
    columns = {"a": columns["a"], "noise": rng.random(400)}
    columns["label"] = np.where((columns["a"] == "u") ^ (rng.random(400) < 0.05), "p", "n")
    assert len(grow(columns).root.leaves()) <= 4 < 20 < len(grow(columns, prune=False).root.leaves())


def test_no_subtree_pays_where_growth_stops_early():
    for size in (*range(2, 200), 10**4, 10**7):
        best_split = TEST_COST + expected_errors(1, 0) + expected_errors(size - 1, 0)
        assert expected_errors(size, LONE_ERRORS) <= best_split


def test_the_textbook_gives_each_number_a_child():
    columns = {"pad": ["x"] * 4, "n": [1, 2, 3, 3], "label": list("aabb")}
    assert [branch.text for branch in grow(columns, textbook=True).root.branches] == ["= 1", "= 2", "= 3"]


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [
        (1.0, 2.0, 1.5),
        (17.0, 23.0, 20),
        (0.1, 0.3, 0.2),
        (1.0, math.nextafter(1, 2), 1.0),
        (3.0, math.inf, 3.0),
    ],
)
def test_thresholds_are_short_and_separate(low, high, cut):
    assert between(low, high) == cut


def test_a_depth_limit_is_kept_and_named(kb):
    theory = ilp.learn(ilp.load(kb / "office/office.csv"), "id3", tree_depth=1)
    assert theory.model.max_depth == 1
    assert any("--tree-depth 1" in note for note in theory.notes)


def test_out_of_time_gives_the_levels_so_far(messy):
    frame, labels = messy(0)
    assert grow(frame.assign(label=labels), Run(0), prune=False).max_depth == 1


def test_graphviz_keeps_text_as_text():
    dot = tree_dot(grow({'a"b': ["x\\", "&lt;", "x\\"], "label": list("pnp")}))
    assert r'0 [label="a\"b", shape=ellipse]' in dot
    assert r'0 -> 1 [label="= x\\"]' in dot and '[label="= &amp;lt;"]' in dot


@pytest.mark.parametrize(
    "settings", [{"criterion": "gini"}, {"tree_depth": 0}, {"textbook": True, "prune": True}]
)
def test_bad_settings(settings):
    with pytest.raises(InputError):
        id3.TreeSettings(**settings)
