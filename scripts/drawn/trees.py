"""Functions on trees, with a clause for each constructor."""

import random

from drawn.tasks import Drawn

BACKGROUND = """
inc(A,B) :- integer(A), B is A+1.
add(A,B,C) :- integer(A), integer(B), C is A+B.
times(A,B,C) :- integer(A), integer(B), C is A*B.
less(A,B,C) :- integer(A), integer(B), C is A-B.
larger(A,B,C) :- integer(A), integer(B), C is max(A,B).
"""


def trees(rng: random.Random) -> Drawn:
    builds = rng.random() < 0.3
    leaf = rng.choice(
        ["f(leaf(N),leaf(N)).", "f(leaf(N),leaf(M)) :- inc(N,M)."]
        if builds
        else ["f(leaf(N),N).", "f(leaf(_),1).", "f(leaf(_),0)."]
    )
    clauses, kinds = [leaf], rng.sample(["wrap", "pair", "fork", "node", "many"], rng.randint(1, 3))
    for kind in kinds:
        combine = rng.choice(["add", "times", "less", "larger"])
        numbers = {
            "wrap": "f(wrap(A),R) :- f(A,X), " + rng.choice(["inc(X,R).", "add(X,X,R).", "R = X."]),
            "pair": f"f(pair(A,B),R) :- f(A,X), f(B,Y), {combine}(X,Y,R).",
            "fork": f"f(fork(A,B),R) :- f(A,X), f(B,Y), {combine}(X,Y,Z), inc(Z,R).",
            "node": f"f(node(A,N,B),R) :- f(A,X), f(B,Y), {combine}(X,Y,Z), add(Z,N,R).",
            "many": "f(many(As),R) :- maplist(f,As,Xs), sum_list(Xs,S), "
            + rng.choice(["inc(S,R).", "R = S."]),
        }
        terms = {
            "wrap": rng.choice(["f(wrap(A),X) :- f(A,X).", "f(wrap(A),wrap(X)) :- f(A,X)."]),
            "pair": "f(pair(A,B),pair(Y,X)) :- f(A,X), f(B,Y).",
            "fork": "f(fork(A,B),pair(X,wrap(Y))) :- f(A,X), f(B,Y).",
            "node": "f(node(A,N,B),node(Y,N,X)) :- f(A,X), f(B,Y).",
            "many": "f(many(As),many(Xs)) :- maplist(f,As,Xs).",
        }
        clauses.append((terms if builds else numbers)[kind])

    def tree(depth: int) -> str:
        if not depth or rng.random() < 0.25:
            return f"leaf({rng.randint(1, 9)})"
        kind = rng.choice(kinds)
        below = [tree(depth - 1) for _ in range({"wrap": 1, "many": rng.randint(1, 3)}.get(kind, 2))]
        if kind == "node":
            below.insert(1, str(rng.randint(1, 9)))
        return f"many([{','.join(below)}])" if kind == "many" else f"{kind}({','.join(below)})"

    def near_miss(output: str, _: random.Random) -> str:
        return f"wrap({output})" if builds else str(int(output) + 1)

    answer = "\n".join(clauses)
    size = len(clauses) + answer.count(":-") + answer.count("), ")
    return Drawn(
        BACKGROUND,
        answer,
        size,
        list(dict.fromkeys(tree(rng.randint(1, 4)) for _ in range(500))),
        30,
        near_miss,
    )
