"""Functions on lists of numbers, on strings and on lists of characters: a few stages, perhaps with cases."""

import ast
import random
import re
import string
from collections.abc import Callable, Sequence
from itertools import product

from drawn.tasks import Drawn

LIST_BACKGROUND = """
head([H|_],H). tail([_|T],T).
even(N) :- integer(N), N mod 2 =:= 0.
odd(N) :- integer(N), N mod 2 =:= 1.
inc(A,B) :- integer(A), B is A+1.
add(A,B,C) :- integer(A), integer(B), C is A+B.
"""
STRING_BACKGROUND = """
words(S,Ws) :- string(S), split_string(S," ","",Ws).
first([X|_],X).
final(L,X) :- is_list(L), last(L,X).
initial(S,I) :- string(S), sub_string(S,0,1,_,I).
upper(S,U) :- string(S), string_upper(S,U).
lower(S,L) :- string(S), string_lower(S,L).
concat(A,B,C) :- string(A), string(B), string_concat(A,B,C).
"""
CHARACTER_BACKGROUND = """
is_upper(C) :- atom(C), char_type(C,upper(_)).
is_letter(C) :- atom(C), char_type(C,alpha), \\+ char_type(C,digit(_)).
is_digit(C) :- atom(C), char_type(C,digit(_)).
is_space(' ').
to_upper(C,U) :- atom(C), upcase_atom(C,U).
to_lower(C,L) :- atom(C), downcase_atom(C,L).
"""
_SPANS = """
leading(P,[X|A],[X|B]) :- call(P,X), !, leading(P,A,B).
leading(_,_,[]).
remaining(P,[X|A],B) :- call(P,X), !, remaining(P,A,B).
remaining(_,A,A).
"""
_CASES = 300
_LONGEST, _LARGEST = 25, 20
"""The places and the values that are examples, where lists are facts."""
Stage = tuple[str, int]
"""Goals from `@I` to `@O`, whose other variables end in `@`; and their size."""


def _chain(stages: Sequence[Stage], source: str, result: str) -> str:
    names = [source, *(f"{result}_{number}" for number in range(len(stages) - 1)), result]
    goals = (
        text.replace("@I", names[number]).replace("@O", names[number + 1]).replace("@", f"{result}{number}")
        for number, (text, _) in enumerate(stages)
    )
    return ", ".join(goals) or f"{result} = {source}"


def _item(rng: random.Random) -> Stage:
    """Goals from the list `@I` to a number `X@`."""
    return rng.choice(
        [
            (f"nth1({rng.randint(1, 4)},@I,X@)", 1),
            ("@I = [X@|_]", 1),
            ("last(@I,X@)", 1),
            ("length(@I,X@)", 1),
            ("max_list(@I,X@)", 1),
            ("min_list(@I,X@)", 1),
            ("sum_list(@I,X@)", 1),
            (f"X@ = {rng.randrange(10)}", 1),
            (f"X@ = {rng.randrange(10)}", 1),
            ("include(even,@I,E@), length(E@,X@)", 3),
            ("@I = [N@|T@], nth1(N@,T@,X@)", 2),
            ("@I = [N@|T@], include(==(N@),T@,E@), length(E@,X@)", 4),
        ]
    )


def _list_stage(rng: random.Random) -> Stage:
    item, size = _item(rng)
    k, digit = rng.randint(1, 4), rng.randrange(10)
    fixed = [rng.randrange(10) for _ in range(rng.randint(2, 5))]
    test = rng.choice(["even", "odd", f"[Y@]>>(Y@ > {rng.randint(2, 6)})", f"\\==({digit})"])
    step = rng.choice(
        ["inc", f"add({k + 1})", "[Y@,Z@]>>(Z@ is 2*Y@)", f"[Y@,Z@]>>(even(Y@) -> Z@ = {digit} ; Z@ = Y@)"]
    )
    return rng.choice(
        [
            (f"{item}, @O = [X@]", size + 1),
            (f"{item}, @O = [X@|@I]", size + 1),
            (f"{item}, append(@I,[X@],@O)", size + 1),
            (f"length(P@,{k}), append(P@,@O,@I)", 1),
            (f"length(@O,{k}), append(@O,_,@I)", 1),
            ("reverse(@I,@O)", 1),
            ("msort(@I,@O)", 1),
            ("list_to_set(@I,@O)", 1),
            ("append(@O,[_],@I)", 1),
            (f"append({fixed},@I,@O)", 2),
            (f"append(@I,{fixed},@O)", 2),
            ("append(@I,@I,@O)", 1),
            (f"include({test},@I,@O)", 2),
            (f"leading({test},@I,@O)", 2),
            (f"remaining({test},@I,@O)", 2),
            (f"maplist({step},@I,@O)", 3),
            (f"{item}, maplist(add(X@),@I,@O)", size + 2),
            (f"nth1({k},@I,_,@O)", 1),
            (f"{item}, nth1({k},@O,X@,@I)", size + 1),
            (f"{item}, nth1({k},@I,_,R@), nth1({k},@O,X@,R@)", size + 2),
            ("@I = [X@|R@], append(R@,[X@],@O)", 2),
            ("@I = [X@,Y@|R@], @O = [Y@,X@|R@]", 2),
            (f"{item}, exclude(==(X@),@I,@O)", size + 2),
            ("findall(Y@,(nth1(N@,@I,Y@), odd(N@)),@O)", 3),
            ("findall(Y@,(member(Y@,@I), member(_,[1,2])),@O)", 3),
            (f"findall(Y@,(nth1(N@,@I,Y@), N@ > {k}, N@ =< {k + rng.randint(2, 4)}),@O)", 2),
            (f"findall(Y@,(member(N@,{rng.sample(range(1, 7), k + 1)}), nth1(N@,@I,Y@)),@O)", k + 1),
            (f"nth1({k + 1},@I,X@,[Y@|R@]), nth1({k + 1},@O,Y@,[X@|R@])", 3),
            (f"{item}, findall(X@,between(1,{k + 2},_),@O)", size + 2),
            (f"{item}, findall(Z@,(member(Y@,@I), member(Z@,[Y@,X@])),@O)", size + 3),
            ("findall(Z@,(nth1(N@,@I,Y@), Z@ is Y@+N@),@O)", 3),
            ("findall(Z@,(append(P@,_,@I), P@ = [_|_], sum_list(P@,Z@)),@O)", 3),
            ("findall(Y@,(nextto(Y@,Z@,@I), Z@ > Y@),@O)", 4),
            (f"length(P@,{k}), append(@O,P@,@I)", 2),
            ("@I = [N@|R@], findall(Y@,(nth1(M@,R@,Y@), M@ =< N@),@O)", 2),
        ]
    )


def _list_guard(rng: random.Random) -> str:
    return rng.choice(
        [
            "A = [G|_], even(G)",
            f"length(A,G), G > {rng.randint(3, 6)}",
            "A = [G,H|_], G > H",
            "A = [G|_], last(A,H), G < H",
            f"memberchk({rng.randrange(10)},A)",
            f"A = [G|_], G > {rng.randint(3, 6)}",
        ]
    )


def _slip(output: str, rng: random.Random) -> str:
    """The list with an item dropped or doubled."""
    items = re.findall(r"'[^']*'|[^,]+", output[1:-1]) or ["0"]
    place = rng.randrange(len(items))
    items[place : place + 1] = [items[place]] * (rng.choice([0, 2]) if output != "[]" else 1)
    return f"[{','.join(items)}]"


def lists(rng: random.Random) -> Drawn:
    stages = [_list_stage(rng) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
    body, size = _chain(stages, "A", "B"), 1 + sum(size for _, size in stages)
    examples = 11
    if len(stages) < 3 and rng.random() < 0.25:
        other = [_list_stage(rng) for _ in range(rng.randrange(2))]
        body = f"({_list_guard(rng)} -> {body} ; {_chain(other, 'A', 'B')})"
        size, examples = size + 3 + sum(size for _, size in other), 20
    cases = [str([rng.randrange(10) for _ in range(rng.randint(1, 10))]) for _ in range(_CASES)]
    return Drawn(LIST_BACKGROUND, f"f(A,B) :- once(({body})).{_SPANS}", size, cases, examples, _slip)


def listed(rng: random.Random) -> Drawn:
    """A function on lists, whose inputs and outputs are facts of place and value."""
    function = lists(rng)
    while "sum_list" in function.answer or "add(X" in function.answer:  # Those leave the range of values.
        function = lists(rng)
    answer = "f(L,P,V) :- findall(X,in(L,_,X),A), g(A,B), nth1(P,B,V).\ng" + function.answer[1:]

    def world(tag: str, inputs: Sequence[str]) -> Drawn:
        facts = [
            f"in({tag}{number},{place},{item})."
            for number, items in enumerate(inputs)
            for place, item in enumerate(ast.literal_eval(items), 1)
        ]
        cells = product(range(len(inputs)), range(1, _LONGEST + 1), range(_LARGEST + 1))
        cases = [f"{tag}{number},{place},{value}" for number, place, value in cells]
        return Drawn("\n".join([LIST_BACKGROUND, *facts]), answer, function.size, cases, len(cases))

    seen, unseen = function.cases[: function.examples], function.cases[-15:]
    return world("a", seen)._replace(unseen=world("b", unseen))


def _word(rng: random.Random) -> str:
    return "".join(
        rng.choice("bdklmnrstv") + rng.choice("aeiou") for _ in range(rng.randint(1, 4))
    ).capitalize()


def _pieces(
    rng: random.Random, piece: Callable[[], list[Stage]], marks: Sequence[str], join: str
) -> tuple[str, int]:
    """A body that lays a few pieces of `A` end to end as `B`, and its size."""
    goals, parts, size = [], [], 0
    for number in range(rng.choice([1, 2, 2, 3])):
        if rng.random() < (0.7 if number else 0.15):
            parts.append(rng.choice(marks))
        stages = piece()
        goals.append(_chain(stages, "A", f"P{number}"))
        parts.append(f"P{number}")
        size += sum(size for _, size in stages)
    return f"{', '.join(goals)}, {join.format(','.join(parts))}", size + len(parts)


def strings(rng: random.Random) -> Drawn:
    def piece() -> list[Stage]:
        word = rng.choice(["words(@I,W@), first(W@,@O)", "words(@I,W@), final(W@,@O)", "words(@I,[_,@O|_])"])
        changes = rng.choice([[], [], ["initial"], ["upper"], ["lower"], ["initial", "lower"]])
        return [(word, 2), *((f"{change}(@I,@O)", 1) for change in changes)]

    body, size = _pieces(rng, piece, ['" "', '", "', '"."', '"@"', '". "'], "atomics_to_string([{}],B)")
    answer = f"f(A,B) :- {body}.\natomics_to_string(L,S) :- atomic_list_concat(L,X), atom_string(X,S)."
    cases = ['"' + " ".join(_word(rng) for _ in range(rng.randint(2, 4))) + '"' for _ in range(_CASES)]
    return Drawn(
        STRING_BACKGROUND, answer, size, cases, 8, lambda output, _: f'"x{ast.literal_eval(output)}"'
    )


def characters(rng: random.Random) -> Drawn:
    def stage() -> Stage:
        test = rng.choice(["is_upper", "is_letter", "is_digit", "is_letter", "[Y@]>>(\\+ is_space(Y@))"])
        return rng.choice(
            [
                (f"include({test},@I,@O)", 2),
                ("leading(is_letter,@I,@O)", 2),
                ("@I = [X@|_], @O = [X@]", 1),
                ("remaining([Y@]>>(\\+ is_space(Y@)),@I,[_|@O])", 3),
                ("remaining([Y@]>>(\\+ is_digit(Y@)),@I,@O)", 2),
                ("maplist(to_upper,@I,@O)", 2),
                ("maplist(to_lower,@I,@O)", 2),
                ("length(@O,3), append(@O,_,@I)", 1),
                ("reverse(@I,R@), leading([Y@]>>(\\+ is_space(Y@)),R@,S@), reverse(S@,@O)", 4),
                ("@I = [X@|R@], to_lower(X@,Y@), @O = [Y@|R@]", 2),
            ]
        )

    def text() -> str:
        number = "".join(rng.choices(string.digits, k=rng.randint(1, 4)))
        return " ".join([*(_word(rng) for _ in range(rng.randint(1, 3))), number])

    marks = ["[' ']", "['.']", "['-']", "[',',' ']"]
    body, size = _pieces(rng, lambda: [stage() for _ in range(rng.randint(1, 2))], marks, "append([{}],B)")
    cases = [str(list(text())) for _ in range(_CASES)]
    return Drawn(CHARACTER_BACKGROUND, f"f(A,B) :- once(({body})).{_SPANS}", size, cases, 8, _slip)
