"""Learn random hidden recursive concepts from a dozen examples, and score the rules on unseen ones.

python scripts/recursive_concepts.py [NAME...] [--seeds N...] [--no-negatives] [--noise SHARE]

There is no bias: each task has the helpers that its concept needs and three more at random.
"""

import argparse
import math
import random
import time
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

import ilp
from ilp.engine.client import PROVED, STUCK
from ilp.logic.rows import Rows
from ilp.logic.terms import Struct

HELPERS = """
head([H|_],H).
tail([_|T],T).
empty([]).
prepend(H,T,[H|T]).
snoc(L,X,M) :- append(L,[X],M).
join(A,B,C) :- append(A,B,C).
element(L,X) :- member(X,L).
zero(0).
one(1).
inc(A,B) :- integer(A), B is A+1.
dec(A,B) :- integer(A), B is A-1.
twice(A,B) :- integer(A), B is 2*A.
add(A,B,C) :- integer(A), integer(B), C is A+B.
times(A,B,C) :- integer(A), integer(B), C is A*B.
even(A) :- integer(A), A mod 2 =:= 0.
odd(A) :- integer(A), A mod 2 =:= 1.
small(A) :- integer(A), A < 9.
triple(A) :- integer(A), A mod 3 =:= 0.
geq(A,B) :- integer(A), integer(B), A >= B.
insert(X,L,M) :- integer(X), is_list(L), msort([X|L],M).
pivot(X,L,A,B) :- integer(X), is_list(L), partition(>(X),L,A,B).
""".strip().splitlines()
LINES = {line.partition("(")[0]: line for line in HELPERS}
TESTS = {
    "even": lambda x: x % 2 == 0,
    "odd": lambda x: x % 2,
    "small": lambda x: x < 9,
    "triple": lambda x: x % 3 == 0,
}
MAPS = {"inc": lambda x: x + 1, "dec": lambda x: x - 1, "twice": lambda x: 2 * x}


class Concept(NamedTuple):
    """`example()` draws a positive. A negative mixes two positives, or is `near()`, and fails `holds`."""

    helpers: str
    example: Callable[[], tuple]
    holds: Callable[..., bool]
    near: Callable[[], tuple] | None = None


def concepts(rng: random.Random) -> dict[str, Concept]:
    (t, test), (m, change) = rng.choice(list(TESTS.items())), rng.choice(list(MAPS.items()))

    def number(high=20):
        return rng.randint(0, high)

    def items(least=0, keep=lambda x: True):
        return tuple(rng.choices([x for x in range(21) if keep(x)], k=rng.randint(least, 8)))

    def tree(depth=3):
        stop = not depth or (depth < 3 and rng.random() < 0.3)
        return "nil" if stop else Struct("t", (tree(depth - 1), number(), tree(depth - 1)))

    def labels(node):
        return () if node == "nil" else (*labels(node.args[0]), node.args[1], *labels(node.args[2]))

    def mirror(node):
        return (
            node if node == "nil" else Struct("t", (mirror(node.args[2]), node.args[1], mirror(node.args[0])))
        )

    def peano(n):
        return Struct("s", (peano(n - 1),)) if n else 0

    def count(n):
        return 1 + count(n.args[0]) if n else 0

    def function(helpers, inputs, f):
        return Concept(helpers, lambda: (*(x := inputs()), f(*x)), lambda *row: f(*row[:-1]) == row[-1])

    def of_list(helpers, f, least=0):
        return function(f"head tail empty {helpers}", lambda: (items(least),), f)

    def property_(helpers, draw, holds):
        def near():
            xs = list(draw())
            xs.insert(number(len(xs)), number())
            return (tuple(xs),) if rng.random() < 0.7 else (items(1),)

        return Concept(f"head tail empty {helpers}", lambda: (draw(),), holds, near)

    def indexed():
        xs = items(2)
        return xs, number(len(xs) - 1)

    def chosen(xs):
        return rng.choice(xs), xs

    def without(x, xs):
        return xs[: xs.index(x)] + xs[xs.index(x) + 1 :] if x in xs else None

    def unique():
        return tuple(rng.sample(range(21), rng.randint(0, 7)))

    return {
        "length": of_list("zero inc", len),
        "sum": of_list("zero add", sum),
        "last": of_list("", lambda xs: xs[-1], 1),
        "maximum": of_list("geq", max, 1),
        "reverse": of_list("snoc", lambda xs: xs[::-1]),
        "map": of_list(f"prepend {m}", lambda xs: tuple(map(change, xs))),
        "filter": of_list(f"prepend {t}", lambda xs: tuple(filter(test, xs))),
        "count": of_list(f"zero inc {t}", lambda xs: sum(map(bool, map(test, xs)))),
        "sum-if": of_list(f"zero add {t}", lambda xs: sum(filter(test, xs))),
        "stutter": of_list("prepend", lambda xs: tuple(x for x in xs for _ in "12")),
        "alternate": of_list("prepend", lambda xs: xs[::2]),
        "insertion-sort": of_list("insert", lambda xs: tuple(sorted(xs))),
        "quicksort": of_list("prepend join pivot", lambda xs: tuple(sorted(xs))),
        "take-while": function(
            f"head tail empty prepend {t}",
            lambda: (items(0, test)[:4] + items()[:4],),
            lambda xs: tuple(takewhile(test, xs)),
        ),
        "append": function("head tail empty prepend", lambda: (items(), items()), lambda a, b: a + b),
        "nth": function("head tail zero dec", indexed, lambda xs, n: xs[n]),
        "drop": function("head tail zero dec", indexed, lambda xs, n: xs[n:]),
        "take": function("head tail empty prepend zero dec", indexed, lambda xs, n: xs[:n]),
        "factorial": function("zero one dec times", lambda: (number(17),), math.factorial),
        "triangle": function("zero dec add", lambda: (number(40),), lambda n: n * (n + 1) // 2),
        "all": property_(t, lambda: items(1, test), lambda xs: all(map(test, xs))),
        "sorted": property_("geq", lambda: tuple(sorted(items(1))), lambda xs: list(xs) == sorted(xs)),
        "distinct": property_("element", lambda: unique() or (1,), lambda xs: len(set(xs)) == len(xs)),
        "bare-member": Concept("", lambda: chosen(items(1)), lambda x, xs: x in xs),
        "bare-last": function("", lambda: (items(1),), lambda xs: xs[-1]),
        "bare-second": function("", lambda: (items(2),), lambda xs: xs[1]),
        "bare-append": function("", lambda: (items(), items()), lambda a, b: a + b),
        "bare-select": function("", lambda: chosen(unique() or (1,)), without),
        "bare-plus": function(
            "", lambda: (peano(number(6)), peano(number(6))), lambda a, b: peano(count(a) + count(b))
        ),
        "bare-length": function("", lambda: (items(),), lambda xs: peano(len(xs))),
        "bare-mirror": function("", lambda: (tree(),), mirror),
        "bare-in-tree": Concept(
            "", lambda: (rng.choice(labels(x := tree())), x), lambda x, node: x in labels(node)
        ),
        "tree-size": function("zero inc add", lambda: (tree(),), lambda node: len(labels(node))),
        "in-order": function("join", lambda: (tree(),), labels),
    }


def examples(concept: Concept, count: int, rng: random.Random) -> tuple[list[tuple], list[tuple]]:
    pos = list(dict.fromkeys(concept.example() for _ in range(5 * count)))[:count]
    near = concept.near or (lambda: (*concept.example()[:-1], concept.example()[-1]))
    neg = [row for row in dict.fromkeys(near() for _ in range(30 * count)) if not concept.holds(*row)]
    return pos, neg[:count]


def trial(name: str, seed: int, negatives: bool = True, noise: float = 0) -> tuple[float, ilp.Theory]:
    """Balanced accuracy on 200 fresh examples; 0 if any of them is stuck."""
    rng = random.Random(f"{name} {seed}")
    concept = concepts(rng)[name]
    names = {*concept.helpers.split(), *rng.sample(sorted(LINES), 3)} if concept.helpers else ()
    pos, neg = examples(concept, 60 if noise else 12, rng)
    wrong = round(noise * min(len(pos), len(neg)))
    pos, neg = pos[wrong:] + neg[:wrong], neg[wrong:] + pos[:wrong]
    with ilp.Background(program="\n".join(LINES[name] for name in sorted(names))) as background:
        task = ilp.Task(f"f/{len(pos[0])}", background, pos, neg if negatives or concept.near else None)
        theory = ilp.learn(task, time_limit=60)
        unseen = (Rows.of(rows, len(pos[0]), background.symbols) for rows in examples(concept, 100, rng))
        right, wrong = (background.engine.prove(str(theory), task.target, rows.ids) for rows in unseen)
    stuck = STUCK in right or STUCK in wrong
    return 0 if stuck else ((right == PROVED).mean() + (wrong != PROVED).mean()) / 2, theory


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", default=list(concepts(random.Random())))
    parser.add_argument("--seeds", type=int, nargs="+", default=[10, 11])
    parser.add_argument("--no-negatives", action="store_true", help="except for properties of one list")
    parser.add_argument("--noise", type=float, default=0, help="share of wrong labels, among 120 examples")
    args = parser.parse_args()
    solved = 0
    for name in args.names:
        start = time.monotonic()
        scores = [trial(name, seed, not args.no_negatives, args.noise)[0] for seed in args.seeds]
        solved += sum(score >= 0.99 for score in scores)
        seconds = (time.monotonic() - start) / len(args.seeds)
        print(f"{name:16}", *(f"{score:.2f}" for score in scores), f"{seconds:5.1f} s", flush=True)
    print(f"{solved} of {len(args.names) * len(args.seeds)} at 0.99 or more")


if __name__ == "__main__":
    main()
