"""Relations over scenes, graphs, event logs and lists given as facts. Their bodies may nest."""

import random
from collections.abc import Callable

from drawn.tasks import Drawn

World = tuple[list[str], list[str]]
"""Facts, and the arguments of each case."""


def _task(clauses: list[str], world: Callable[[str], World], examples: int, rules: str = "") -> Drawn:
    answer = "\n".join(clauses)
    size = sum(1 + clause.count(", ") + 1 for clause in clauses)
    seen, unseen = (
        Drawn("\n".join([*sorted(facts), rules]), answer, size, cases, examples)
        for facts, cases in map(world, "ab")
    )
    return seen._replace(unseen=unseen)


def _quantified(
    rng: random.Random,
    pick: Callable[[str], str],
    test: Callable[[str], str],
    link: Callable[[str, str], str],
) -> str:
    """A body about the things that `pick` gives, with a `test` of one and a `link` between two."""
    return rng.choice([
        f"{pick('P')}, {test('P')}, \\+ ({pick('Q')}, {link('P', 'Q')})",
        f"{pick('P')}, {test('P')}, \\+ ({pick('Q')}, {test('Q')}, {link('P', 'Q')})",
        f"\\+ ({pick('P')}, {test('P')}, \\+ ({pick('Q')}, {test('Q')}, {link('P', 'Q')}))",
        f"\\+ ({pick('P')}, {test('P')}, \\+ ({test('P')}))",
        f"\\+ ({pick('P')}, {test('P')}, {pick('Q')}, {test('Q')}, {link('P', 'Q')})",
        f"{pick('P')}, {test('P')}, {pick('Q')}, {test('Q')}, {link('P', 'Q')}",
        f"aggregate_all(count,({pick('P')}, {test('P')}),N), N >= {rng.randint(2, 3)}",
        f"{pick('P')}, {test('P')}, {pick('Q')}, {test('Q')}, {link('P', 'Q')}, "
        f"\\+ ({pick('R')}, {test('R')}, {link('P', 'R')}, {link('R', 'Q')})",
    ])  # fmt: skip


def scenes(rng: random.Random) -> Drawn:
    def test(piece: str) -> str:
        return f"{rng.choice(['red', 'blue', 'green', 'upright', 'flat'])}({piece})"

    def link(one: str, other: str) -> str:
        larger = f"size({one},S{one}), size({other},S{other}), S{other} > S{one}"
        return rng.choice([larger, larger, f"touches({one},{other})"])

    def world(tag: str) -> World:
        facts = []
        for number in range(500):
            pieces = [f"{tag}{number}_{n}" for n in range(rng.randint(2, 6))]
            for piece in pieces:
                facts += [f"piece({tag}{number},{piece}).", f"size({piece},{rng.randrange(10)})."]
                facts += [
                    f"{rng.choice(kinds)}({piece})."
                    for kinds in (["red", "blue", "green"], ["upright", "flat"])
                ]
            for one, other in (rng.sample(pieces, 2) for _ in pieces[1:]):
                facts += [f"touches({one},{other}).", f"touches({other},{one})."]
        return list(set(facts)), [f"{tag}{number}" for number in range(500)]

    return _task([f"f(S) :- {_quantified(rng, lambda piece: f'piece(S,{piece})', test, link)}."], world, 80)


def logs(rng: random.Random) -> Drawn:
    kinds = ["login", "logout", "view", "request", "reply"]

    def world(tag: str) -> World:
        facts = [
            f"event({tag}{number},{time},{rng.choice(kinds)})."
            for number in range(500)
            for time in rng.sample(range(100), rng.randint(3, 9))
        ]
        return facts, [f"{tag}{number}" for number in range(500)]

    one, two, three = rng.sample(kinds, 3)
    first, second, third = f"event(S,T,{one})", f"event(S,U,{two})", f"event(S,V,{three})"
    body = rng.choice([
        f"{first}, {second}, T < U, \\+ ({third}, T < V, V < U)",
        f"\\+ ({first}, \\+ ({second}, T < U))",
        f"{first}, \\+ ({second}, U < T)",
        f"{first}, \\+ (event(S,U,_), T < U)",
        f"{first}, {second}, T < U, {third}, U < V",
        f"{first}, {second}, T < U, \\+ ({third}, U < V)",
    ])  # fmt: skip
    return _task([f"f(S) :- {body}."], world, 80)


def graphs(rng: random.Random) -> Drawn:
    def world(tag: str) -> World:
        nodes = [f"{tag}{number}" for number in range(400)]
        facts = [f"{rng.choice(['red', 'blue', 'green'])}({node})." for node in nodes]
        facts += [f"node({node})." for node in nodes]
        for place, node in enumerate(nodes):
            later = nodes[place + 1 : min(place + 8, place // 20 * 20 + 20)]
            facts += [
                f"edge({node},{other})." for other in rng.sample(later, min(len(later), rng.randrange(4)))
            ]
        return facts, nodes

    one, two = rng.sample(["red", "blue", "green"], 2)
    clauses = rng.choice([
        ["f(A) :- edge(A,B), \\+ f(B)."],
        [f"f(A) :- {one}(A), \\+ edge(A,_).", f"f(A) :- edge(A,B), \\+ {two}(B), f(B)."],
        [f"f(A) :- \\+ (edge(A,B), \\+ (edge(B,C), {one}(C)))."],
        [f"f(A) :- edge(A,B), {one}(B), \\+ (edge(B,C), {two}(C))."],
        [f"f(A) :- \\+ (edge(A,B), \\+ {one}(B), \\+ {two}(B)), edge(_,A)."],
        [f"f(A) :- edge(A,B), \\+ (edge(B,C), \\+ {one}(C)), edge(B,_)."],
    ])  # fmt: skip
    return _task(clauses, world, 400)


def positions(rng: random.Random) -> Drawn:
    """A list is `in(List,Place,Value)`, and `f` is another list made from it."""

    def clause(low: int, high: int | None) -> str:
        place = (
            f"P = {low}"
            if low == high
            else ", ".join([f"P > {low - 1}"] * (low > 1) + [f"P < {high and high + 1}"] * bool(high))
        )
        shift, other = rng.randint(1, 3), rng.randint(1, 5)
        moved = [
            "in(L,P,V)",
            f"add(P,{shift},Q), in(L,Q,V)",
            "in(L,P,W), inc(W,V)",
            "end(L,E), add(P,Q,E), in(L,Q,V)",
        ]
        moved += [f"add(Q,{shift},P), in(L,Q,V)"] * (low > shift)
        single = [f"in(L,{other},V)", f"V = {rng.randrange(10)}, in(L,1,_)", "end(L,E), inc(Q,E), in(L,Q,V)"]
        return (
            f"f(L,P,V) :- {', '.join(filter(None, [rng.choice(single if low == high else moved), place]))}."
        )

    cut = rng.randint(1, 3)
    spans = rng.choice(
        [
            [(1, None)],
            [(1, 1)],
            [(1, cut + 1)],
            [(1, 1), (2, None)],
            [(1, cut), (cut + 1, None)],
            [(1, 1), (2, 2), (3, None)],
        ]
    )
    numbers = [f"inc({a},{a + 1})." for a in range(12)] + [
        f"add({a},{b},{a + b})." for a in range(13) for b in range(13 - a)
    ]

    def world(tag: str) -> World:
        facts, count = [], 11 if tag == "a" else 30
        for number in range(count):
            items = [rng.randrange(10) for _ in range(rng.randint(3, 10))]
            facts += [f"in({tag}{number},{place},{item})." for place, item in enumerate(items, 1)]
            facts.append(f"end({tag}{number},{len(items) + 1}).")
        return facts, [
            f"{tag}{n},{place},{value}" for n in range(count) for place in range(1, 13) for value in range(11)
        ]

    return _task([clause(*span) for span in spans], world, 2000, "\n".join(numbers))
