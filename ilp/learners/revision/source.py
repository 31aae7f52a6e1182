"""The text of the user's rules, and that text with only the changed goals written anew."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ilp.engine.client import Engine
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjuncts
from ilp.logic.printer import format_atom, format_clause, format_term, variable_names
from ilp.logic.terms import Predicate, String, Struct, Term, Var, variables

_NOT_FOR_TRIALS = frozenset({"table", "module", "initialization", "encoding", "discontiguous"})


class Span(NamedTuple):
    start: int
    end: int
    parts: Sequence[tuple[int, int]]
    """Those of the clause's head and goals."""


class Source:
    def __init__(self, text: str, engine: Engine) -> None:
        self._text, self._clauses = text, engine.parse(text)
        self._spans = [Span(*each) for each in engine.ask("ilp_trials", "clause_spans", String(text)).result]
        self.lines = [1 + text.count("\n", 0, span.start) for span in self._spans]
        """The first of each clause."""
        found = [(each, conjuncts(each.goal)[0]) for each in engine.directives(text)]
        self.directives = "\n".join(
            text[d.start : d.end] for d, goal in found if goal.name not in _NOT_FOR_TRIALS
        )
        """Those that its clauses may need in order to run, other than the tables."""
        self.tables = [
            spec for _, goal in found if goal.predicate == ("table", 1) for spec in _specs(goal.args[0])
        ]
        self.tabled = frozenset(map(_tabled, self.tables))

    def revised(
        self, clauses: Sequence[Clause], origins: Sequence[int | None], table: Predicate | None
    ) -> str:
        """The text with these clauses. Each has the number of the one that it was made from, or None."""
        text, edits = self._text, list[tuple[int, int, str]]()
        if table:
            first = min(
                s.start for s, c in zip(self._spans, self._clauses, strict=True) if c.head.predicate == table
            )
            start = _start_with_comments(text, first)
            edits.append((start, start, f":- table {format_atom(table.name)}/{table.arity}.\n"))
        for number, (clause, origin) in enumerate(zip(clauses, origins, strict=True)):
            if origin is None:
                edits.append(self._insertion(clauses, origins, number))
            elif clause != self._clauses[origin]:
                span = self._spans[origin]
                edits.append((span.start, span.end, _rewritten(text, span, self._clauses[origin], clause)))
        edits += [_deletion(text, span) for number, span in enumerate(self._spans) if number not in origins]
        pieces, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [text[done:start], new]
            done = max(done, end)
        whole = "".join([*pieces, text[done:]])
        return whole if whole.endswith("\n") else whole + "\n"

    def _insertion(
        self, clauses: Sequence[Clause], origins: Sequence[int | None], number: int
    ) -> tuple[int, int, str]:
        """A new clause goes before the next of its predicate if it is the first, and else after the last."""
        text, new, own = self._text, format_clause(clauses[number]), clauses[number].head.predicate
        kept = [(n, self._spans[origin]) for n, origin in enumerate(origins) if origin is not None]
        earlier, later = (
            [each for each in kept if each[0] < number],
            [each for each in kept if each[0] > number],
        )
        is_first = not earlier or clauses[earlier[-1][0]].head.predicate != own
        if later and (not earlier or (is_first and clauses[later[0][0]].head.predicate == own)):
            return later[0][1].start, later[0][1].start, new + "\n"
        end = earlier[-1][1].end if earlier else len(text)
        if comment := re.compile(r"[ \t]*%.*").match(text, end):
            end = comment.end()
        return end, end, "\n" + new


def _specs(term: Term) -> Iterator[Term]:
    """Each predicate's own part of a `table` directive, a grammar rule's by its true arity."""
    match term:
        case Struct(",", parts) | (tuple() as parts):
            for part in parts:
                yield from _specs(part)
        case Struct("as", (inner, _)):
            yield from _specs(inner)
        case Struct("//", (name, int(arity))):
            yield Struct("/", (name, arity + 2))
        case Struct():
            yield term


def _tabled(spec: Term) -> Predicate:
    match spec:
        case Struct("/", (str(name), int(arity))):
            return Predicate(name, arity)
    assert isinstance(spec, Struct)
    return spec.predicate


def _start_with_comments(text: str, start: int) -> int:
    """The start of the lines of comment that stand just above this place."""
    found = re.search(r"(?:^[ \t]*%.*\n)*\Z", text[:start], re.MULTILINE)
    return found.start() if found else start


def _deletion(text: str, span: Span) -> tuple[int, int, str]:
    """A clause goes with the rest of its line, if it has the line to itself."""
    rest = re.compile(r"[ \t]*(?:%.*)?\r?\n").match(text, span.end)
    starts_line = span.start == 0 or text[span.start - 1] == "\n"
    return span.start, rest.end() if rest and starts_line else span.end, ""


def _rewritten(text: str, span: Span, old: Clause, new: Clause) -> str:
    """The clause's text, in which each goal that stays keeps its spelling and what follows it."""
    before, after, names = (old.head, *old.body), (new.head, *new.body), _names(old, new)
    if len(span.parts) != len(before):
        return format_clause(new)
    ends = [start for start, _ in span.parts[1:]]
    gaps = [text[end:start] for (_, end), start in zip(span.parts, ends, strict=False)]
    neck = gaps[0] if gaps else " :- "
    comma = "," + (neck[neck.rindex("\n") :] if "\n" in neck else " ")
    gaps.append(comma)
    pieces = [[format_term(goal, names), comma] for goal in after]
    for tag, low, high, start, end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for kept, place in zip(range(low, high), range(start, end), strict=False):
            pieces[place][1] = gaps[kept] if kept else comma
            if tag == "equal" and all(names[each] == (each.name or "_") for each in variables(before[kept])):
                pieces[place][0] = text[slice(*span.parts[kept])]
    pieces[0][1], pieces[-1][1] = neck, text[span.parts[-1][1] : span.end]
    return "".join(goal + gap for goal, gap in pieces)


def _names(old: Clause, new: Clause) -> Mapping[Var, str]:
    """The user's names. One that now occurs once gets a `_` before it, or Prolog would warn."""
    before = Counter(variables((old.head, *old.body)))
    names = variable_names(new)
    for each in new.variables:
        if names[each] == "_" and each.name:
            names[each] = each.name if before[each] == 1 else f"_{each.name}"
    return names
