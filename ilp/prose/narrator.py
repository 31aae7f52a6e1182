"""A clause's body as statements.

A goal that only finds a value is not stated: the value is described where it is used, as `its income`. A goal
that finds any of several things opens a phrase, `a visit`, and the goals about that thing qualify it. Where
they cannot, the thing keeps its variable's name.
"""

from __future__ import annotations

import copy
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ilp.logic.builtins import (
    ARITHMETIC,
    CONTROL,
    EQUALITIES,
    GATHERING,
    INEQUALITIES,
    NEGATIONS,
    ONCE,
    TESTS,
)
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, conjuncts
from ilp.logic.printer import format_term, variable_names
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.prose.arithmetic import Arithmetic, divisors
from ilp.prose.bounds import OPPOSITE, Bound, merged, stated
from ilp.prose.calls import being, call_statement, introduction, record_statement, value_of
from ilp.prose.english import Verb, joined, one
from ilp.prose.entries import Scale
from ilp.prose.glossary import Glossary
from ilp.prose.statements import Mention, Statement, Things
from ilp.prose.summaries import summary_mentions
from ilp.prose.values import constant_text

LONGEST_OWNER = 60
"""Letters. A value of something that takes more to describe keeps its variable's name."""
_ORDERS = {"@<": "before", "@>": "after", "@=<": "no later than", "@>=": "no earlier than"}
_SILENT = frozenset({("!", 0), ("true", 0), ("number", 1), ("nonvar", 1)})
_BUILT_IN = CONTROL | GATHERING | TESTS | EQUALITIES | INEQUALITIES | {("is", 2)}


class Narrator:
    def __init__(self, clause: Clause, glossary: Glossary, known: Mapping[Var, Mention]) -> None:
        """`known` has the words for the head's inputs."""
        self._glossary, self._names = glossary, variable_names(clause)
        self._uses = Counter(variables((clause.head, *clause.body)))
        self._outputs = set(variables(clause.head)) - known.keys()
        self._in_patterns = set(_in_patterns(clause))
        """Terms are shown as Prolog, so the variables in them keep their names."""
        self._mentions = dict(known)
        self._depth = 0
        """The phrases that are open."""

    def mention(self, term: Term, scale: Scale = "") -> Mention:
        if isinstance(term, Var):
            name = self._names[term]
            return self._mentions.get(term) or Mention("anything" if name.startswith("_") else name)
        if any(variables(term)):
            return Mention(format_term(term, self._names))
        return Mention(constant_text(term, scale), is_constant=True)

    def conclusion(self, head: Struct, first: Mapping[Var, Mention]) -> Statement:
        """What the head says, once the body has been told. The inputs have their `first` mentions in it."""
        other = self._scope()
        other._mentions.update(first)
        return other._call(head)

    def statements(self, goals: Sequence[Struct]) -> list[Statement]:
        pending = self._without_definitions([each for each in _opened(goals) if not self._is_silent(each)])
        parts: list[Statement | Bound] = []
        while pending:
            goal = pending.pop(0)
            if new := self._introduced(goal):
                about, pending = self._connected(new, pending)
                parts += self._nested(goal, new, about) or self._flat(goal, new, about)
            else:
                parts += self._parts(goal, pending)
        return merged(parts)

    def _is_silent(self, goal: Struct) -> bool:
        """Whether it says nothing that the nouns do not."""
        if goal.predicate in _SILENT or goal.predicate in _BUILT_IN:
            return goal.predicate in _SILENT
        return self._glossary[goal.predicate].form == "kind" and goal.args[0] in self._mentions

    def _scope(self) -> Narrator:
        """A narrator for goals that bind nothing outside."""
        inner = copy.copy(self)
        inner._mentions = dict(self._mentions)
        return inner

    def _without_definitions(self, goals: Sequence[Struct]) -> list[Struct]:
        """The goals that must be stated. Each of the others has given its value a mention."""
        kept: list[Struct] = []
        waiting: set[Var] = set()
        for goal in goals:
            found = self._defined(goal) if waiting.isdisjoint(variables(goal)) else {}
            if found and all(map(self._may_be_described, found)):
                self._mentions.update(found)
            else:
                kept.append(goal)
                waiting.update(self._introduced(goal))
        return kept

    def _defined(self, goal: Struct) -> Mapping[Var, Mention]:
        """The mentions of the values that the goal finds, if it finds just one of each."""
        match goal:
            case Struct("aggregate_all", (template, rows, result)):
                inner = self._scope()
                statements = inner.statements(conjuncts(rows))
                return summary_mentions(template, result, statements, Arithmetic(inner.mention).value)
            case Struct("is", (Var() as result, value)) if self._are_mentioned(value):
                return {result: Arithmetic(self.mention).value(value)}
            case Struct("=", (Var() as result, value)) if self._are_mentioned(value):
                return {result: self.mention(value)}
        if goal.predicate in _BUILT_IN or not (entry := self._glossary[goal.predicate]).is_single:
            return {}
        value, others = goal.args[entry.named], goal.args[: entry.named] + goal.args[entry.named + 1 :]
        owners = list(map(self.mention, others))
        are_short = all(len(each.text) <= LONGEST_OWNER for each in owners)
        if isinstance(value, Var) and self._are_mentioned(others) and are_short:
            return {value: value_of(entry, owners)}
        return {}

    def _are_mentioned(self, term: Term) -> bool:
        return all(each in self._mentions for each in variables(term))

    def _may_be_described(self, variable: Var) -> bool:
        return (
            variable not in self._mentions and variable not in self._in_patterns and self._uses[variable] > 1
        )

    def _introduced(self, goal: Struct) -> list[Var]:
        """The variables that the goal binds and that have no mention yet. Those inside a test stay there."""
        if goal.predicate in TESTS | NEGATIONS or goal.predicate in (ONCE, ("forall", 2)):
            return []
        return [each for each in dict.fromkeys(variables(goal)) if each not in self._mentions]

    def _connected(self, new: Sequence[Var], goals: Sequence[Struct]) -> tuple[list[Struct], list[Struct]]:
        """The goals that are about the new variables, directly or through further ones, and the others."""
        local, size = set(new), 0
        while size < (size := len(local)):
            for goal in goals:
                if not local.isdisjoint(variables(goal)):
                    local.update(each for each in variables(goal) if each not in self._mentions)
        about = [goal for goal in goals if not local.isdisjoint(variables(goal))]
        return about, [goal for goal in goals if local.isdisjoint(variables(goal))]

    def _opening(self, goal: Struct, new: Sequence[Var]) -> tuple[Mention, Verb, str] | None:
        """A subject, a verb and a noun that say that there is such a thing as the goal finds."""
        thing = new[0]
        is_plain = (
            len(new) == 1 and goal.args.count(thing) == 1 and thing not in self._in_patterns | self._outputs
        )
        if not is_plain or len(goal.args) != 2 or goal.predicate in _BUILT_IN:
            return None
        place = goal.args.index(thing)
        entry, other = self._glossary[goal.predicate], self.mention(goal.args[1 - place])
        if place == 0 and other.owner and other.cell in entry.pairs_with:
            return other.owner, Verb("has"), f"matching {entry.kinds[0]} row"
        words = introduction(entry, place)
        return words and (other, *words)

    def _nested(self, goal: Struct, new: Sequence[Var], about: Sequence[Struct]) -> list[Statement]:
        """One statement with a phrase for the new thing, or none if the goals do not all fit into that."""
        if (opening := self._opening(goal, new)) is None:
            return []
        (subject, verb, noun), thing, entry = opening, new[0], self._glossary[goal.predicate]
        if entry.is_single and goal.args[entry.named] == thing:
            return [] if about else [Statement.of_value(value_of(entry, [subject]), "known", is_brief=True)]
        inner, name = self._scope(), self._later_name(thing, noun)
        inner._depth += 1
        inner._mentions[thing] = Mention(name, f"{name}'s", root=thing, depth=inner._depth)
        things = Things(thing, noun, tuple(inner.statements(about)))
        if not all(each.is_about(thing) for each in things.statements):
            return []
        if self._names[thing] in re.findall(r"\w+", things.text(is_plural=False)):
            return []
        self._mentions = inner._mentions
        return [Statement(subject, verb, things, multiplies=True)]

    def _flat(self, goal: Struct, new: Sequence[Var], about: Sequence[Struct]) -> list[Statement]:
        """Statements in which the new variables are mentioned again by name."""
        opening = self._opening(goal, new)
        if (
            opening
            and opening[2]
            and not self._glossary[goal.predicate].is_single_at(goal.args.index(new[0]))
        ):
            subject, verb, noun = opening
            name = self._later_name(new[0], noun)
            self._mentions[new[0]] = Mention(name, f"{name}'s" if name.startswith("that ") else "")
            first = [
                Statement(
                    subject, verb.then(one(noun) if name.startswith("that ") else f"{one(noun)} ({name})")
                )
            ]
        else:
            for each in new:
                self._mentions[each] = Mention("something" if self._is_anonymous(each) else self._names[each])
            first = merged(self._parts(goal, []))
        return [*(Statement.free(str(each), multiplies=True) for each in first), *self.statements(about)]

    def _later_name(self, variable: Var, noun: str) -> str:
        """`that visit`, if no other variable is called the same, or else the variable's name."""
        is_only = noun and self._names[variable].lower() == noun.replace(" ", "")
        return f"that {noun}" if is_only else self._names[variable]

    def _call(self, goal: Struct) -> Statement:
        entry = self._glossary[goal.predicate]
        mentions = [self.mention(arg, entry.scale) for arg in goal.args]
        if entry.form != "plain":
            return call_statement(goal, entry, mentions)
        given = [
            None if self._is_anonymous(arg) else each for arg, each in zip(goal.args, mentions, strict=True)
        ]
        return record_statement(entry, given, self._as_code(goal))

    def _is_anonymous(self, term: Term) -> bool:
        return isinstance(term, Var) and self._uses[term] == 1

    def _as_code(self, goal: Struct) -> str:
        """The goal as Prolog, and what each variable stands for that has only been described."""
        described = (each for each in dict.fromkeys(variables(goal)) if not self._is_anonymous(each))
        pairs = ((self._names[each], self.mention(each).as_object) for each in described)
        meanings = [
            f"{name} is {text}" for name, text in pairs if name.lower() not in text.lower().split()[-1:]
        ]
        return format_term(goal, self._names) + (f", where {joined(meanings)}," if meanings else "")

    def _parts(self, goal: Struct, later: Sequence[Struct]) -> Sequence[Statement | Bound]:
        """What a goal says that introduces nothing."""
        match goal:
            case Struct("\\+" | "not", (denied,)):
                return [self._denial(conjuncts(denied))]
            case Struct("once", (inner,)):
                return [replace(each, multiplies=False) for each in self.statements(conjuncts(inner))]
            case Struct("forall", (cases, claim)):
                scope = self._scope()
                return [Statement.free(f"whenever {scope._told(cases, is_flat=True)}, {scope._told(claim)}")]
            case Struct(";", (Struct("->", (test, then)), otherwise)):
                test_text, then_text = (
                    scope._told(each) for scope in [self._scope()] for each in (test, then)
                )
                return [
                    Statement.free(
                        f"(if {test_text} then {then_text}, or else {self._scope()._told(otherwise)})"
                    )
                ]
            case Struct(";", (first, second)):
                sides = (self._scope()._told(each) for each in (first, second))
                return [Statement.free("either {}, or {}".format(*sides), multiplies=True)]
            case Struct(">", (divisor, 0)) if any(divisor in divisors(each) for each in called_goals(later)):
                return []
            case Struct(name, (left, right)) if name in OPPOSITE or name == "is":
                return [Arithmetic(self.mention).bound("=:=" if name == "is" else name, left, right)]
            case Struct(name, (left, right)) if name in _ORDERS:
                return [
                    Statement(
                        self.mention(left), Verb("comes", f"{_ORDERS[name]} {self.mention(right).text}")
                    )
                ]
            case Struct(_, (left, right)) if goal.predicate in EQUALITIES | INEQUALITIES:
                subject = self.mention(left)
                same = being(subject, self.mention(right, subject.scale))
                return [same.negated() if goal.predicate in INEQUALITIES else same]
        if goal.predicate in _BUILT_IN:
            return [Statement.free(f"{self._as_code(goal)} holds", multiplies=True)]
        if len(goal.args) == 2 and self.mention(goal.args[0]).depth == self._depth > 0:
            is_rest_of_key = self.mention(goal.args[1]).cell in self._glossary[goal.predicate].pairs_with
            return [] if is_rest_of_key else [self._call(goal)]
        return [self._call(goal)]

    def _told(self, goal: Term, *, is_flat: bool = False) -> str:
        """The goals as text. If it `is_flat`, later goals can mention their variables."""
        goals = conjuncts(goal)
        if is_flat:
            self._outputs = self._outputs.union(variables(goals))
            self._in_patterns = self._in_patterns.union(variables(goals))
        return joined(list(map(str, self.statements(goals)))) or "nothing else is needed"

    def _denial(self, goals: Sequence[Struct]) -> Statement:
        inner = self._scope()
        statements = inner.statements(goals)
        if len(statements) != 1:
            local = (each for each in dict.fromkeys(variables(tuple(goals))) if each not in self._mentions)
            names = [self._names[each] for each in local if inner.mention(each).text == self._names[each]]
            opening = f"there is no {joined(names)} such that" if names else "it is not true that"
            return Statement.free(f"{opening} ({joined(list(map(str, statements))) or 'anything holds'})")
        [statement], last = statements, goals[-1]
        if last.name in OPPOSITE and len(goals) > 1:  # A value that is missing fails the test too.
            bound = Arithmetic(inner.mention).bound(last.name, *last.args)
            if stated([bound]) == statement and not statement.things:
                return stated([replace(bound, operator=OPPOSITE[bound.operator])], or_unknown=True)
        return statement.negated()


def _opened(goals: Sequence[Struct]) -> Iterator[Struct]:
    """The goals, out of any `distinct`, which only keeps a fact from counting twice."""
    for goal in goals:
        yield from conjuncts(goal.args[0] if goal.predicate == ("distinct", 1) else goal)


def _in_patterns(clause: Clause) -> Iterator[Var]:
    for goal in (clause.head, *called_goals(clause.body)):
        if goal.predicate not in ARITHMETIC | GATHERING:
            yield from variables(tuple(arg for arg in goal.args if not isinstance(arg, Var)))
