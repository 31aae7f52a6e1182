"""Seeded families and graphs of any size. Their true relations are worked out here, without the learner."""

import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import permutations

import ilp

Pair = tuple[object, object]

SIBLING_RULES = """
brother(X,Y) :- parent(P,X), parent(P,Y), male(X), X \\== Y.
sister(X,Y) :- parent(P,X), parent(P,Y), female(X), X \\== Y.
"""


@dataclass(frozen=True)
class World:
    target: str
    things: list
    facts: dict[str, list]
    true: list[Pair]
    program: str = ""

    def task(self, pos: list[Pair] | None = None, neg: list[Pair] | None = None) -> ilp.Task:
        """By default, all the true pairs under a closed world."""
        return ilp.Task(self.target, ilp.Background(self.facts, self.program), pos or self.true, neg)

    def false_pairs(self, count: int, rng: random.Random) -> list[Pair]:
        """Half are random, and half are a short walk apart, as true pairs are."""
        near = defaultdict(list)
        for pair in (row for rows in self.facts.values() for row in rows if isinstance(row, tuple)):
            near[pair[0]].append(pair[1])
            near[pair[1]].append(pair[0])
        true, found = set(self.true), {}
        count = min(count, (len(self.things) ** 2 - len(true)) // 2)
        while len(found) < count:
            first = second = rng.choice(self.things)
            for _ in range(rng.randint(1, 3)):
                second = rng.choice(near[second] or [second])
            pair = (first, second if rng.random() < 0.5 else rng.choice(self.things))
            if pair not in true:
                found[pair] = None
        return list(found)


def family(size: int, rng: random.Random, *, intensional: bool = False) -> World:
    """About `size` people, in three generations. An uncle is a parent's brother or sister's husband."""
    sex, parent, husband, siblings = {}, [], [], []

    def person(kind: str) -> str:
        sex[name := f"p{len(sex)}"] = kind
        return name

    def marry(one: str, generations: int) -> None:
        other = person("female" if sex[one] == "male" else "male")
        husband.append((one, other) if sex[one] == "male" else (other, one))
        children = [person(rng.choice(("male", "female"))) for _ in range(rng.randint(1, 4))]
        parent.extend((adult, child) for child in children for adult in (one, other))
        siblings.extend(permutations(children, 2))
        for child in children:
            if generations > 1 and rng.random() < 0.75:
                marry(child, generations - 1)

    while len(sex) < size:
        marry(person("male"), 2)
    children_of, husband_of = defaultdict(list), {wife: man for man, wife in husband}
    for adult, child in parent:
        children_of[adult].append(child)
    men = ((one if sex[one] == "male" else husband_of.get(one), other) for one, other in siblings)
    uncles = [(man, child) for man, other in men if man for child in children_of[other]]
    facts = {"parent/2": parent, "husband/2": husband}
    for kind, sibling in (("male", "brother/2"), ("female", "sister/2")):
        facts[f"{kind}/1"] = [name for name in sex if sex[name] == kind]
        if not intensional:
            facts[sibling] = [pair for pair in siblings if sex[pair[0]] == kind]
    return World("uncle/2", list(sex), facts, uncles, SIBLING_RULES if intensional else "")


def graph(size: int, rng: random.Random) -> World:
    """`size` nodes, in acyclic parts of 15. The target is reachability."""
    nodes, edges, reached = [f"n{number}" for number in range(size)], [], {}
    for number in reversed(range(size)):
        later = nodes[number + 1 : min(number // 15 * 15 + 15, number + 6)]
        successors = rng.sample(later, min(len(later), rng.choice((0, 1, 1, 2))))
        edges += [(nodes[number], each) for each in successors]
        reached[nodes[number]] = sorted({far for each in successors for far in (each, *reached[each])})
    return World("path/2", nodes, {"edge/2": edges}, [(a, b) for a in nodes for b in reached[a]])
