"""No short rule is missed, however the background is written. Plain swipl judges, on a fresh world."""

import random
from itertools import product

import pytest

import ilp
from tests.search import worlds
from tests.search.worlds import FORMS

pytestmark = pytest.mark.slow


def extension(swipl, rules, arity, people, *background):
    """The tuples of people that the rules prove, each asked with all its arguments bound."""
    names = "AB"[:arity]
    members = ", ".join(f"member({name},[{','.join(map(str, people))}])" for name in names)
    printed = swipl(
        f"forall(({members}, once({worlds.goal('t', names)})), (writeq([{','.join(names)}]), nl))",
        *background,
        rules,
    )
    named = {str(person): person for person in people}
    return {tuple(named[word] for word in line[1:-1].split(",")) for line in printed.splitlines()}


def write_files(folder, texts):
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"background{number}.pl").write_text(text)
    return sorted(folder.iterdir())


def check(swipl, tmp_path, seed, form, *, integers=False, negatives=False, flips=0, **options):
    concept = worlds.concept(seed)
    size = 36 if concept.arity == 2 else 150
    people, relations = worlds.world(seed, size, integers)
    true = extension(swipl, concept, concept.arity, people, worlds.facts(relations))
    rng, others = random.Random(seed), sorted(set(product(people, repeat=concept.arity)) - true)
    flipped = set(rng.sample(sorted(true), flips // 2) + rng.sample(others, flips - flips // 2))
    pos, neg = sorted(true ^ flipped), sorted(set(others) ^ flipped) if negatives or flips else None
    files = write_files(tmp_path / "training", form(relations)) if form else ()
    with ilp.Background(None if form else relations, files=files) as background:
        theory = ilp.learn(ilp.Task(f"t/{concept.arity}", background, pos, neg), **options)
    assert len(theory.clauses) == 1 and len(theory.clauses[0].body) <= len(concept.body), (
        f"{concept}\n{theory}"
    )

    people, relations = worlds.world(seed + 1000, 36, integers)
    # Plain swipl keeps only the last file's clauses of a predicate.
    texts = (
        ["".join(sorted("".join(form(relations)).splitlines(True)))] if form is worlds.in_two_files else None
    )
    fresh = write_files(tmp_path / "fresh", texts or (form or worlds.as_facts)(relations))
    wanted = extension(swipl, concept, concept.arity, people, worlds.facts(relations))
    assert extension(swipl, theory, concept.arity, people, *fresh) == wanted, f"{concept}\n{theory}"


@pytest.mark.parametrize("integers", [False, True], ids=["atoms", "integers"])
@pytest.mark.parametrize("form", [*FORMS, None], ids=lambda form: form.__name__ if form else "as_tuples")
@pytest.mark.parametrize("turn", range(2))
def test_the_form_does_not_matter(swipl, tmp_path, turn, form, integers):
    seed = 4 * [*FORMS, None].index(form) + 2 * integers + turn
    check(swipl, tmp_path, seed, form, integers=integers, negatives=seed % 3 == 0)


@pytest.mark.parametrize("seed", range(50, 58))
def test_either_coverage_route_finds_the_rule(swipl, tmp_path, seed):
    check(swipl, tmp_path, seed, FORMS[seed % len(FORMS)], coverage="prolog")


@pytest.mark.parametrize("seed", range(60, 68))
def test_a_few_wrong_labels_do_not_hide_it(swipl, tmp_path, seed):
    check(swipl, tmp_path, seed, FORMS[seed % len(FORMS)], integers=seed % 2 == 1, flips=1 + seed % 3)
