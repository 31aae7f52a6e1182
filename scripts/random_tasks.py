"""Write tasks with random hidden concepts, to check that the search does not only suit the benchmark.

    python scripts/random_tasks.py FOLDER [--each 6] [--seed 0]

Each task has bk.pl and exs.pl, unseen examples in test.pl, and the concept in concept.txt. Tasks
named `*-noisy` have a tenth of their training labels flipped; test labels are always true.
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import ilp
from ilp.engine.client import PROVED
from ilp.logic.clauses import Clause
from ilp.logic.goals import negation
from ilp.logic.printer import format_clause, format_term
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate, Row, Struct, Term, Var

TEST = 600


@dataclass
class World:
    examples: list[Row]
    facts: list[Struct] = field(default_factory=list)
    constants: set[Term] = field(default_factory=set)
    """Values that a concept names; all others become variables."""

    def add(self, name: str, *args: Term) -> None:
        self.facts.append(Struct(name, args))


def scenes(rng: random.Random) -> World:
    """Scenes of objects with colours, shapes, positions and contacts."""
    world = World([(f"s{number}",) for number in range(200 + TEST)])
    for (scene,) in world.examples:
        things = [f"{scene}_{number}" for number in range(rng.randint(2, 5))]
        for thing in things:
            world.add("has", scene, thing)
            world.add(rng.choice(["red", "green", "blue"]), thing)
            world.add(rng.choice(["cube", "cone", "ball", "rod"]), thing)
            world.add(rng.choice(["small", "large"]), thing)
            world.add("column", thing, f"x{rng.randrange(6)}")
        for one, other in product(things, things):
            if one != other and rng.random() < 0.2:
                world.add("on", one, other)
    return world


def boards(rng: random.Random) -> World:
    """States of a game on a line of cells; an example is a state, a cell and a mark."""
    cells, marks, players = [f"c{number}" for number in range(6)], ["x", "o", "blank"], ["white", "black"]
    states = [f"g{number}" for number in range(120)]
    world = World(rng.sample(list(product(states, cells, marks)), 900 + TEST), constants={*players})
    for left, right in zip(cells, cells[1:], strict=False):  # noqa: RUF007
        world.add("next", left, right)
    for mark in marks:
        world.add(f"is_{mark}", mark)
    for state in states:
        world.add("turn", state, rng.choice(players))
        world.add("moves", state, *rng.sample(cells, 2))
        for cell in cells:
            world.add("cell", state, cell, rng.choice(marks))
    return world


def graphs(rng: random.Random) -> World:
    """A sparse graph with several kinds of edge; an example is a pair of nodes a short walk apart."""
    nodes = [f"n{number}" for number in range(500)]
    world, near = World([]), {node: [] for node in nodes}
    for name in ["knows", "likes", "helps", "pays"]:
        for one, other in (rng.sample(nodes, 2) for _ in range(500)):
            world.add(name, one, other)
            near[one].append(other)
            near[other].append(one)
    for node in nodes:
        world.add(rng.choice(["young", "old"]), node)
    pairs = set()
    while len(pairs) < 5000 + TEST:
        start = end = rng.choice(nodes)
        for _ in range(rng.randint(1, 3)):
            end = rng.choice(near[end] or nodes)
        pairs.add((start, end))
    world.examples = rng.sample(sorted(pairs), len(pairs))
    return world


def random_clause(world: World, rng: random.Random) -> Clause:
    """Generalise a random connected set of facts about one example."""
    seed = rng.choice(world.examples)
    names: dict[Term, Term] = {term: Var(number) for number, term in enumerate(dict.fromkeys(seed))}
    head = Struct("target", tuple(names[term] for term in seed))
    owned = [fact for fact in world.facts if fact.args[0] == seed[0] or not _names_an_example(fact)]
    body: list[Struct] = []
    for _ in range(rng.randint(3, 5)):
        near = [fact for fact in owned if fact.args[0] in names or (fact.args[-1] in names and len(seed) > 1)]
        closing = [fact for fact in near if all(arg in names or arg in world.constants for arg in fact.args)]
        fact = rng.choice(closing if closing and rng.random() < 0.6 else near or owned)
        owned.remove(fact)
        for arg in fact.args:
            names.setdefault(arg, arg if arg in world.constants else Var(len(names)))
        body.append(Struct(fact.name, tuple(names[arg] for arg in fact.args)))
    if len(body[-1].args) == 1 and rng.random() < 0.25:
        body[-1] = negation(body[-1])
    return Clause(head, tuple(body))


def _names_an_example(fact: Struct) -> bool:
    return fact.name in ("has", "turn", "moves", "cell")


def write_task(
    folder: Path, make: Callable[[random.Random], World], noise: float, rng: random.Random
) -> None:
    world = make(rng)
    program = "".join(f"{format_term(fact)}.\n" for fact in sorted(world.facts, key=lambda fact: fact.name))
    target = Predicate("target", len(world.examples[0]))
    with ilp.Background(program=program) as background:
        rows = Rows.of(world.examples, target.arity, background.symbols).ids
        concept: list[Clause] = []
        size = rng.randint(1, 3)
        while len(concept) < size:
            clause = random_clause(world, rng)
            covered = (background.engine.prove([clause], target, rows) == PROVED).sum()
            concept += [clause] * int(0.06 * min(len(rows), 1500) < covered < 0.35 * len(rows))
        labels = (background.engine.prove(concept, target, rows) == PROVED).tolist()
    labels[TEST:] = [label != (rng.random() < noise) for label in labels[TEST:]]
    lines = [
        f"{'pos' if label else 'neg'}({format_term(Struct('target', row))}).\n"
        for row, label in zip(world.examples, labels, strict=True)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bk.pl").write_text(program)
    (folder / "test.pl").write_text("".join(sorted(lines[:TEST])))
    (folder / "exs.pl").write_text("".join(sorted(lines[TEST:])))
    (folder / "concept.txt").write_text("".join(format_clause(clause) + "\n" for clause in concept))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=6, help="tasks of each kind")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for make, noise, number in product((scenes, boards, graphs), (0, 0.1), range(args.each)):
        name = f"{make.__name__}{number}{'-noisy' if noise else ''}"
        write_task(args.folder / name, make, noise, random.Random(f"{args.seed} {name}"))


if __name__ == "__main__":
    main()
