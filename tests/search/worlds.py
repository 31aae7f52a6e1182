"""Seeded worlds of people, random short concepts over them, and many ways to write the same background."""

import random
from dataclasses import dataclass
from itertools import product

BINARY = ("parent", "likes", "boss")
UNARY = ("tall", "rich")
COLOURS = ("red", "green", "blue")


def world(seed, size=36, integers=False):
    """Relations as sets of tuples. People are atoms, or integers that overlap with their ages."""
    rng = random.Random(seed)
    people = list(range(1, size + 1)) if integers else [f"p{number}" for number in range(1, size + 1)]
    relations = {name: {tuple(rng.sample(people, 2)) for _ in range(3 * size // 2)} for name in BINARY}
    relations |= {name: {(person,) for person in rng.sample(people, size // 2)} for name in UNARY}
    relations["colour"] = {(person, rng.choice(COLOURS)) for person in people}
    relations["age"] = {(person, 5 * rng.randint(1, 12)) for person in people}
    return people, {name: sorted(rows) for name, rows in relations.items()}


@dataclass(frozen=True)
class Concept:
    head: str
    body: tuple[str, ...]

    @property
    def arity(self):
        return self.head.count(",") + 1

    def __str__(self):
        return f"{self.head} :- {', '.join(self.body)}."


def concept(seed):
    """A clause of two or three literals. A join may go either way, and a test may be denied."""
    rng = random.Random(seed)

    def link(one, other):
        return f"{rng.choice(BINARY)}({','.join(rng.sample([one, other], 2))})"

    def test(variable):
        plain = [f"{name}({variable})" for name in UNARY] + [f"colour({variable},{rng.choice(COLOURS)})"]
        return rng.choice(["", "", "\\+ "]) + rng.choice(plain)

    shapes = [
        ("t(A,B)", link("A", "C"), link("C", "B")),
        ("t(A,B)", link("A", "C"), link("C", "D"), link("D", "B")),
        ("t(A,B)", link("A", "C"), link("C", "B"), test(rng.choice("ABC"))),
        ("t(A,B)", "parent(C,A)", "parent(C,B)", "A \\= B"),
        ("t(A,B)", link("A", "B"), test("A"), test("B")),
        ("t(A)", link("A", "B"), test("B")),
        ("t(A)", link("A", "B"), link("B", "C"), test("C")),
        ("t(A)", link("A", "B"), "age(B,C)", rng.choice(["C > 32", "C =< 32"])),
    ]
    head, *body = shapes[seed % len(shapes)]
    return Concept(head, tuple(body))


def goal(name, row):
    return f"{name}({','.join(map(str, row))})"


def facts(relations):
    return "".join(f"{goal(name, row)}.\n" for name, rows in relations.items() for row in rows)


def _grouped(rows):
    groups = {}
    for first, second in rows:
        groups.setdefault(first, []).append(second)
    return groups


def _listed(items):
    return f"[{','.join(map(str, items))}]"


def _others(relations):
    return facts({name: rows for name, rows in relations.items() if name not in BINARY})


def as_facts(relations):
    return [facts(relations)]


def as_shuffled_facts(relations):
    rng = random.Random(0)
    return [facts({name: rng.sample(rows, len(rows)) for name, rows in reversed(relations.items())})]


def as_lists(relations):
    text = _others(relations)
    for name in BINARY:
        text += facts(
            {f"{name}_list": [(key, _listed(rest)) for key, rest in _grouped(relations[name]).items()]}
        )
        text += f"{name}(X,Y) :- {name}_list(X,L), member(Y,L).\n"
    return [text]


def as_records(relations):
    """One record a person, which has to be scanned to find a parent's children."""
    groups = [_grouped((second, first) for first, second in relations[name]) for name in BINARY]
    ages = dict(relations["age"])
    rows = [
        (person, f"about({colour},{ages[person]})", *(_listed(group.get(person, ())) for group in groups))
        for person, colour in relations["colour"]
    ]
    return [
        facts({"record": rows} | {name: relations[name] for name in UNARY})
        + "colour(X,C) :- record(X,about(C,_),_,_,_).\nage(X,A) :- record(X,about(_,A),_,_,_).\n"
        + "parent(X,Y) :- record(Y,_,L,_,_), member(X,L).\nlikes(X,Y) :- record(Y,_,_,L,_), member(X,L).\n"
        + "boss(X,Y) :- record(Y,_,_,_,L), member(X,L).\n"
    ]


def as_unions(relations):
    text = _others(relations)
    for name in BINARY:
        text += facts({f"{name}_a": relations[name][::2], f"{name}_b": relations[name][1::2]})
        text += f"{name}(X,Y) :- {name}_a(X,Y).\n{name}(X,Y) :- {name}_b(X,Y).\n"
    return [text]


def as_guarded_rules(relations):
    """With a test that makes no difference, and a cut."""
    text = _others({name: rows for name, rows in relations.items() if name != "tall"})
    text += facts({"height": [(person, "high") for (person,) in relations["tall"]]})
    text += "tall(X) :- height(X,H), ( H == high -> true ; fail ).\n"
    for name in BINARY:
        text += facts({f"{name}_pair": [(f"{first}-{second}",) for first, second in relations[name]]})
        text += f"{name}(X,Y) :- nonvar(X), nonvar(Y), !, {name}_pair(X-Y).\n"
        text += f"{name}(X,Y) :- {name}_pair(X-Y), X \\== Y.\n"
    return [text]


def as_tabled(relations):
    return ["".join(f":- table {name}/2.\n" for name in BINARY) + facts(relations)]


def in_a_module(relations):
    exports = ", ".join(f"{name}/{len(rows[0])}" for name, rows in relations.items())
    text = f":- module(people, [{exports}]).\n" + _others(relations)
    for name in BINARY:
        text += facts({f"hidden_{name}": relations[name]}) + f"{name}(X,Y) :- hidden_{name}(X,Y).\n"
    return [text]


def in_two_files(relations):
    return [facts({name: rows[half::2] for name, rows in relations.items()}) for half in (0, 1)]


def beside_unrelated(relations):
    rng = random.Random(1)
    others = {
        "road": [(f"town{a}", f"town{b}") for a, b in product(range(6), repeat=2) if rng.random() < 0.3],
        "price": [(number, rng.randint(1, 50)) for number in range(1, 30)],
    }
    rules = "double(X,Y) :- number(X), Y is 2*X.\nfirst([X|_],X).\nfar(X,Y) :- road(X,Z), road(Z,Y).\n"
    return [facts(others) + rules + facts(relations)]


FORMS = [
    as_facts,
    as_shuffled_facts,
    as_lists,
    as_records,
    as_unions,
    as_guarded_rules,
    as_tabled,
    in_a_module,
    in_two_files,
    beside_unrelated,
]
