"""Names for a clause's variables, from what each holds and from what the goals say of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum
from unicodedata import normalize

from ilp.formats.names import words_of
from ilp.logic.builtins import ARITHMETIC, CONTROL, TESTS, TYPE_CHECKS
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, conjuncts
from ilp.logic.terms import CONS, Struct, Term, Var, variables
from ilp.prose.english import is_kin, is_noun, plural
from ilp.prose.entries import Entry
from ilp.prose.glossary import Glossary

LONGEST = 28
"""Letters in a name. A longer one keeps its last words."""
_FORMS = frozenset({"number", "list", "text", "term", "item"})
"""Kinds that say how a value is written, and not what it is."""
_WHEN = frozenset({"date", "day", "time", "timestamp", "ts"})
_OTHER_END = {"parent": "child", "father": "child", "mother": "child", "ancestor": "descendant"}
_OTHER_END |= {"grandparent": "grandchild", "child": "parent", "son": "parent", "daughter": "parent"}
_CHECKS = {each.name for each in TESTS | TYPE_CHECKS | CONTROL} | {"var"}
_RESULTS = {("findall", 3): "found", ("keysort", 2): "sorted", ("msort", 2): "sorted", ("sort", 2): "sorted"}
_SUMMARIES = {"sum": "total", "max": "highest", "min": "lowest"}
_OF_DATES = {"max": "latest", "min": "first"}


class _Rank(IntEnum):
    """Of several words for one variable, the first in this order wins."""

    TAIL = 0
    """`Rest` in a list."""
    VALUE = 1
    """`Age` in `age(P,Age)`, and the result of an aggregate."""
    ONLY_KIND = 2
    """`Patient`, if no other variable is one."""
    ROLE = 3
    SHAPE = 4
    KIND = 5
    HINT = 6


def with_names(clause: Clause, glossary: Glossary, outputs: Collection[int] = ()) -> Clause:
    """An equal clause with a name for each variable of which something is known. Those that have one keep it.

    `outputs` are the places of the head that it computes.
    """
    uses = Counter(variables((clause.head, *clause.body)))
    kept = {variable: variable.name for variable in uses if variable.name}
    if kept.keys() >= {variable for variable, count in uses.items() if count > 1}:
        return clause
    words = _Suggestions(clause, glossary, outputs).best()
    chosen = {
        v: _spelled(words[v]) for v, count in uses.items() if count > 1 and v in words and v not in kept
    }
    named = {variable: name for variable, name in chosen.items() if name}
    return clause.with_names(kept | _numbered(named, kept.values(), clause.head.args))


def _spelled(text: str) -> str:
    """The words as a variable, in ASCII, or nothing if they make none."""
    parts = [normalize("NFKD", word).encode("ascii", "ignore").decode() for word in words_of(text)]
    while len(parts) > 1 and sum(map(len, parts)) > LONGEST:
        del parts[0]
    name = "".join(part.capitalize() for part in parts if part.isalnum())[:LONGEST]
    return name if name[:1].isupper() else ""


def _numbered(
    names: Mapping[Var, str], taken: Collection[str], arguments: Collection[Term]
) -> dict[Var, str]:
    """The names, with numbers where several variables share one. That of a head argument stays plain."""
    sharing: dict[str, list[Var]] = {}
    for variable, name in names.items():
        sharing.setdefault(name, []).append(variable)
    numbered = dict(names)
    for name, alike in sharing.items():
        if name not in taken and (len(alike) == 1 or sum(each in arguments for each in alike) == 1):
            alike = [each for each in alike if len(alike) > 1 and each not in arguments]
        for number, variable in enumerate(alike, 1 if len(alike) > 1 else 2):
            numbered[variable] = f"{name}{'_' if name[-1].isdigit() else ''}{number}"
    return numbered


class _Suggestions:
    def __init__(self, clause: Clause, glossary: Glossary, outputs: Collection[int]) -> None:
        self._glossary, self._head = glossary, clause.head
        self._found: dict[Var, dict[_Rank, str]] = {}
        self._kinds: dict[Var, str] = {}
        self._ends: dict[Var, set[int]] = {}
        """The places at which each stands in the steps of a route."""
        self._owners: dict[Var, Var] = {}
        self._times: set[Var] = set()
        goals = [clause.head, *called_goals(clause.body)]
        for goal in goals:
            if goal.predicate in _RESULTS:
                self._suggest(goal.args[-1], _Rank.VALUE, _RESULTS[goal.predicate])
            elif goal.predicate not in TESTS | ARITHMETIC and goal.name not in ("=", "aggregate_all"):
                self._read(goal, glossary[goal.predicate])
        for place, arg in enumerate(clause.head.args):
            self._read_shape(arg, "new " if place in outputs else "")
            if place in outputs:
                self._suggest(arg, _Rank.SHAPE, "result")
        for goal in goals[1:]:
            self._read_built_in(goal)
        for goal in clause.body:
            if (
                len(goal.args) == 1
                and goal.name not in _CHECKS
                and is_noun(name := glossary[goal.predicate].name)
            ):
                self._suggest(goal.args[0], _Rank.HINT, name if len(name) > 1 else "")
        alike = Counter(self._kinds.values())
        for variable, kind in self._kinds.items():
            self._suggest(
                variable, _Rank.ONLY_KIND if alike[kind] == 1 and kind not in _FORMS else _Rank.KIND, kind
            )
        if self._ends and clause.is_recursive and len(clause.head.args) == 2:
            for goal in (each for each in goals if each.predicate == clause.head.predicate):
                self._read_step(goal)
        for variable, ends in self._ends.items():
            names = ("start", "end") if variable in clause.head.args else ("previous", "next")
            self._suggest(variable, _Rank.ROLE, "via" if len(ends) > 1 else names[min(ends)])

    def _read_step(self, goal: Struct) -> None:
        for place, arg in enumerate(goal.args):
            if isinstance(arg, Var):
                self._ends.setdefault(arg, set()).add(place)

    def best(self) -> dict[Var, str]:
        """The words for each variable. Where two values would share them, each gets its owner's too."""
        words = {variable: self._word(variable) for variable in self._found}
        counts = Counter(words.values())
        for variable, owner in self._owners.items():
            own, theirs = self._word(variable), self._word(owner)
            others = {
                self._word(o) for v, o in self._owners.items() if v != variable and self._word(v) == own
            }
            if counts[own] > 1 and theirs not in ("", own, *others) and variable not in self._head.args:
                words[variable] = f"{theirs} {own}"
        return words

    def _word(self, variable: Term) -> str:
        found = self._found.get(variable) if isinstance(variable, Var) else None
        return found[min(found)] if found else ""

    def _suggest(self, term: Term, rank: _Rank, word: str) -> None:
        if isinstance(term, Var) and word:
            self._found.setdefault(term, {}).setdefault(rank, word)

    def _read(self, goal: Struct, entry: Entry) -> None:
        for arg, kind in zip(goal.args, entry.kinds, strict=True):
            if isinstance(arg, Var) and kind:
                self._kinds.setdefault(arg, kind)
        if entry.is_route:
            self._read_step(goal)
        elif entry.form == "noun":
            self._read_noun(goal, entry)

    def _read_noun(self, goal: Struct, entry: Entry) -> None:
        value, owner = goal.args[entry.named], goal.args[0 if entry.named else -1]
        if is_kin(entry.name):
            self._suggest(value, _Rank.ROLE, entry.name)
            self._suggest(owner, _Rank.SHAPE, _OTHER_END.get(entry.name, "person"))
            return
        name = entry.name.removeprefix("list of ")
        if entry.scale in ("date", "moment", "days", "time") and isinstance(value, Var):
            self._times.add(value)
            name = f"{entry.kinds[0]} {name}" if name in _WHEN and entry.kinds[0] != "row" else name
        if entry.scale == "days":
            name = f"{name.removesuffix(' date').removesuffix(' day')} days"
        self._suggest(value, _Rank.VALUE, name if len(name) > 1 or entry.heading else "")
        if isinstance(value, Var) and isinstance(owner, Var) and entry.is_single and not entry.rows and name:
            self._owners.setdefault(value, owner)

    def _read_shape(self, term: Term, prefix: str = "") -> None:
        if isinstance(term, tuple):
            for item in term:
                self._suggest(item, _Rank.SHAPE, f"{prefix}item")
                self._read_shape(item, prefix)
        elif isinstance(term, Struct) and term.predicate == (CONS, 2):
            self._read_shape(term.args[:1], prefix)
            self._suggest(term.args[1], _Rank.TAIL, f"{prefix}rest")
            self._read_shape(term.args[1], prefix)
        elif isinstance(term, Struct):
            for arg in term.args:
                self._read_shape(arg, prefix)

    def _read_built_in(self, goal: Struct) -> None:
        match goal:
            case Struct("aggregate_all", ("count", rows, result)):
                self._suggest(result, _Rank.VALUE, self._counted(rows))
            case Struct("aggregate_all", (Struct("sum" | "max" | "min" as function, (value,)), _, result)):
                summary = _OF_DATES.get(function) if value in self._times else None
                self._suggest(result, _Rank.VALUE, f"{summary or _SUMMARIES[function]} {self._word(value)}")
            case Struct(
                "aggregate_all",
                (Struct("/", (Struct("sum", (value,)), _)), rows, Struct("/", (total, count))),
            ):
                self._suggest(total, _Rank.VALUE, f"total {self._word(value)}")
                self._suggest(count, _Rank.VALUE, self._counted(rows))
            case Struct("is", (result, Struct("-", (later, earlier)))) if {later, earlier} <= self._times:
                self._suggest(result, _Rank.ROLE, "time between")
        if goal.predicate in ARITHMETIC:
            for variable in variables(goal):
                self._suggest(variable, _Rank.KIND, "number")
        else:
            for arg in goal.args:
                self._read_shape(arg)

    def _counted(self, rows: Term) -> str:
        """`falls` for the visits whose reason is fall, or else `visits`."""
        values = list(self._values_named(conjuncts(rows)))
        if len(values) == 1:
            return plural(values[0])
        noun, seen = "", set(variables(self._head))
        for goal in called_goals(conjuncts(rows)):
            if len(goal.args) == 2 and goal.name not in _CHECKS:
                entry = self._glossary[goal.predicate]
                if entry.rows and goal.args[0] not in seen:
                    noun = entry.rows
                elif entry.form == "noun" and not entry.is_single and goal.args[entry.named] not in seen:
                    noun = entry.name
            seen.update(variables(goal))
        return plural(noun) if noun else "count"

    def _values_named(self, goals: Collection[Struct]) -> Iterator[str]:
        for goal in goals:
            if len(goal.args) == 2 and isinstance(value := goal.args[1], str) and goal.predicate not in TESTS:
                entry = self._glossary[goal.predicate]
                if (
                    entry.name.endswith(("reason", "kind", "type", "action", "event"))
                    and value.isalpha()
                    and len(value) > 2
                ):
                    yield value.lower()
