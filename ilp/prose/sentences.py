"""A clause as one sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from ilp.logic.clauses import Clause, answer_in_head
from ilp.logic.goals import called_goals
from ilp.logic.printer import variable_names
from ilp.logic.terms import Term, Var, variables
from ilp.prose.english import is_person, joined, one
from ilp.prose.glossary import Glossary
from ilp.prose.narrator import Narrator
from ilp.prose.statements import Mention

_IT, _THEY = Mention("it", "its"), Mention("they", "their", is_plural=True)


@dataclass(frozen=True, repr=False)
class Sentence:
    conclusion: str
    conditions: tuple[str, ...] = ()
    subject: str = ""
    """What it is about, such as `a patient`."""

    @property
    def condition(self) -> str:
        return joined(self.conditions)

    def __repr__(self) -> str:
        return f"{self.conclusion} if {self.condition}." if self.conditions else f"{self.conclusion}."


def sentence_for(
    clause: Clause, glossary: Glossary, outputs: Collection[int] = (), *, is_fallback: bool = False
) -> Sentence:
    """The sentence for a clause that computes those places. One that `is_fallback` follows a cut."""
    clause = answer_in_head(clause)
    inputs = tuple(arg for place, arg in enumerate(clause.head.args) if place not in outputs)
    first: dict[Var, Mention] = {}
    later: dict[Var, Mention] = {}
    for variable, opening, again in _subjects(clause, glossary, inputs):
        first[variable], later[variable] = opening, again
    narrator = Narrator(clause, glossary, later)
    conditions = tuple(map(str, narrator.statements(clause.body)))
    conclusion = str(narrator.conclusion(clause.head, first))
    if is_fallback:
        conclusion = f"Otherwise, {conclusion}"
    elif conclusion.startswith(("a ", "an ", "the ", "something ", "anything ")):  # Others begin with a name.
        conclusion = conclusion[0].upper() + conclusion[1:]
    return Sentence(conclusion, conditions, joined([each.text for each in first.values()]) or "it")


def _subjects(
    clause: Clause, glossary: Glossary, inputs: tuple[Term, ...]
) -> Iterator[tuple[Var, Mention, Mention]]:
    """Each variable of the inputs, with its words in the conclusion and in the conditions."""
    names, kinds = variable_names(clause), dict[Term, str]()
    for goal in (clause.head, *called_goals(clause.body)):
        for arg, kind in zip(goal.args, glossary[goal.predicate].kinds, strict=True):
            if kind:
                kinds.setdefault(arg, kind)
    if subject := glossary[clause.head.predicate].subject:
        kinds[clause.head.args[0]] = subject
    own, in_head = list(dict.fromkeys(variables(inputs))), Counter(variables(clause.head))
    are_plain = all(in_head[each] == 1 and each in inputs for each in own)
    nouns = {kinds.get(each, "") for each in own} - {"", "number"}
    for each in own:
        kind = kinds.get(each, "")
        if are_plain and len(own) == 1 and each == inputs[0]:
            pronoun = _THEY if is_person(kind) else _IT
            yield each, Mention(one(kind) if kind else "something"), replace(pronoun, root=each)
        elif are_plain and len(nouns) == len(own):
            yield each, Mention(one(kind)), Mention(f"the {kind}", f"the {kind}'s", root=each)
        else:
            named = Mention("anything" if names[each].startswith("_") else names[each], root=each)
            yield each, named, named
