"""The modes, types and limits that keep a clause out of the search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ilp.evaluation.confusion import Confusion
from ilp.language.limits import LimitCheck, broken_by_coverage, size_of_clause
from ilp.logic.builtins import COMMITTING, COMPARISONS, EQUALITIES, INEQUALITIES, NUMBER
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, conjuncts, is_negation
from ilp.logic.printer import format_term, variable_names
from ilp.logic.scheduling import Goal, schedule
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.phrases import flag
from ilp.search.options import Options
from ilp.task.bias import Language, Mode
from ilp.task.inference.declared import undeclared
from ilp.task.task import Task

_SEARCHED_TESTS = EQUALITIES | INEQUALITIES | COMPARISONS | {NUMBER}
_SIZES = {
    "max_body": "Its body has {} literals",
    "max_vars": "It has {} variables",
    "max_depth": "It has a variable {} literals from the head",
}

Types = dict[Var, set[str]]
"""The types that each bound variable may still have."""


def obstacles(clause: Clause, task: Task, language: Language, options: Options) -> list[str]:
    """A sentence for each. With none, the clause lies in the language that was searched."""
    reading = _Reading(clause, task, language, options)
    found = [*reading.head(), *reading.body(clause.body, reading.types), *reading.limits()]
    check = LimitCheck(task, language)
    if not found and not check.meets_constraints(clause):
        found += check.notes()
    return list(dict.fromkeys(found))


def coverage_obstacles(covered: Confusion, language: Language, options: Options) -> Iterator[str]:
    limits = language.limits
    said = {
        "min_positives": f"It covers {covered.tp:,} positives",
        "max_negatives": f"It covers {covered.fp:,} negatives",
        "min_precision": f"Its precision is {covered.precision or 0:.3f}",
    }
    for name, is_broken in broken_by_coverage(limits, covered.tp, covered.fp).items():
        if is_broken:
            yield f"{said[name]}, and {_limit(name, language, options)}."


def _limit(name: str, language: Language, options: Options) -> str:
    value = getattr(language.limits, name)
    if getattr(options.limits, name) is None:
        return f"the input's own bias sets the limit at {value} (override it with {flag(name)})"
    return f"the limit is {flag(name)} {value}"


class _Reading:
    """Reads a clause as the search would build it, giving each variable its type."""

    def __init__(self, clause: Clause, task: Task, language: Language, options: Options) -> None:
        self.clause, self.task, self.language, self.options = clause, task, language, options
        self.names = variable_names(clause)
        self.types: Types = {}

    def head(self) -> Iterator[str]:
        head, mode = self.clause.head, self.language.head
        for arg, name, marker in zip(head.args, mode.types, mode.markers, strict=True):
            if isinstance(arg, Var):
                self.types.setdefault(arg, {str(name)})
            elif any(variables(arg)):
                self.types |= {variable: set() for variable in variables(arg)}
            elif marker != "#" and (reason := self._constant(arg, {str(name)})):
                yield f"In the head, {reason}."

    def body(self, literals: Sequence[Struct], types: Types) -> Iterator[str]:
        """The search may add literals in any order, so the first one that fits is always taken next."""

        def rank(goal: Goal, *_: object) -> int:
            return 0 if self._ready(goal.literal, types) else 1

        for (literal, _), _ in schedule(Clause(self.clause.head, tuple(literals)), (), rank):
            if is_negation(literal):
                yield from self._negation(literal, types)
            elif literal.predicate == ("aggregate_all", 3) and not self.task.bias.strict:
                yield from self.body(conjuncts(literal.args[1]), dict(types))
                types.update((variable, set()) for variable in variables(literal.args[2]))
                continue
            else:
                reasons = filter(None, (self._forbidden(literal), self._misfit(literal, types)))
                yield from (f"{self._show(literal)}: {reason}." for reason in reasons)
            if not is_negation(literal):
                self._bind(literal, types)

    def limits(self) -> Iterator[str]:
        sizes = size_of_clause(self.clause)
        for name in self.language.limits.broken(**sizes):
            yield f"{_SIZES[name].format(sizes[name])}, and {_limit(name, self.language, self.options)}."

    def _ready(self, literal: Struct, types: Types) -> bool:
        linked = any(variable in types for variable in variables(literal))
        return linked and not is_negation(literal) and not self._misfit(literal, types)

    def _negation(self, literal: Struct, types: Types) -> Iterator[str]:
        inside = conjuncts(literal.args[0])
        if not self.language.negation:
            yield f"{self._show(literal)}: negation is {self._why_no_negation()}."
        elif len(inside) > 1 and self.options.search == "greedy":
            yield f"{self._show(literal)}: --search greedy negates single literals only."
        for goal in called_goals(inside):
            if goal.predicate == self.task.target:
                yield f"{self._show(literal)}: the target is never negated in its own definition."
            elif goal.predicate in self.language.partial:
                yield f"{self._show(literal)}: {goal.predicate} is an incomplete table, so never negated."
        yield from self.body(inside, {variable: set(names) for variable, names in types.items()})

    def _why_no_negation(self) -> str:
        return "not offered by the input's bias" if self.options.negation else "turned off by --no-negation"

    def _forbidden(self, literal: Struct) -> str | None:
        """Why the predicate cannot be called at all."""
        predicate, task, options = literal.predicate, self.task, self.options
        if literal.predicate in COMMITTING:
            return "the search builds plain conjunctions; write a disjunction as several clauses"
        if literal.predicate in INEQUALITIES and not self.language.negation and not self._modes(predicate):
            return f"inequality is {self._why_no_negation()}"
        if predicate == task.target and not self.language.recursion:
            return "recursion is " + (
                "not enabled in the input's bias" if options.recursion else "turned off by --no-recursion"
            )
        if self._modes(predicate) or literal.predicate in _SEARCHED_TESTS:
            return None
        if predicate in options.exclude:
            return f"--exclude leaves out {predicate}"
        if options.use is not None and predicate not in options.use:
            return f"--use does not list {predicate}"
        if not task.background.defines(predicate):
            return f"no input defines {predicate}"
        if predicate in task.background.predicates() and predicate not in task.usable():
            return f"{predicate} depends on the target, so it is left out of the background"
        if task.bias.predicates is not None and predicate not in task.bias.predicates:
            return f"the input's bias leaves out {predicate}: add its modeb and determination, or body_pred"
        if predicate not in task.background.predicates():
            return f"{predicate} is built in, and is tried only if a modeb declares it"
        return f"no way was found to call {predicate} that gives answers and ends; declare one with modeb"

    def _modes(self, predicate: Predicate) -> list[Mode]:
        if predicate == self.task.target:
            return [replace(undeclared(predicate), types=self.language.head.types)]
        return [mode for mode in self.language.modes if mode.predicate == predicate]

    def _misfit(self, literal: Struct, types: Types) -> str | None:
        """Why no mode fits the literal's arguments."""
        if not (modes := self._modes(literal.predicate)):
            return self._test(literal, types) if literal.predicate in _SEARCHED_TESTS else None
        reasons = [self._clash(literal, mode, types) for mode in modes]
        return None if None in reasons else "; ".join(dict.fromkeys(map(str, reasons[:3])))

    def _clash(self, literal: Struct, mode: Mode, types: Types) -> str | None:
        places = ", ".join(f"{marker}{name}" for marker, name in zip(mode.markers, mode.types, strict=True))
        declared = f"the mode {mode.name}({places})"
        for arg, marker, name in zip(literal.args, mode.markers, map(str, mode.types), strict=True):
            shown = self._show(arg)
            if not isinstance(arg, Var):
                if marker != "#" and not any(variables(arg)) and (reason := self._constant(arg, {name})):
                    return reason
            elif marker == "#":
                return f"{declared} takes a constant in place of {shown}"
            elif types.get(arg) and name not in types[arg]:
                return f"{shown} has type {_either(types[arg])}, where {declared} takes {name}"
            elif arg not in types and marker == "+":
                return f"{declared} needs {shown} as an input, and no other literal binds it first"
            elif arg not in types and name in self.language.keys and {name} in types.values():
                return (
                    f"type {name} names an example, so a clause gets no second variable of it, as {shown} is"
                )
        return None

    def _test(self, literal: Struct, types: Types) -> str | None:
        sides = [arg for arg in literal.args if isinstance(arg, Var)]
        if unbound := [side for side in sides if side not in types]:
            return None if literal.name == "=" else f"no other literal binds {self._show(unbound[0])}"
        known = [types[side] for side in sides if types[side]]
        if not known:
            return None
        if not (shared := set.intersection(*known)):
            return f"it compares the types {_either(known[0])} and {_either(known[1])}, which are kept apart"
        if literal.predicate in COMPARISONS and self.options.search == "greedy":
            return "--search greedy makes no comparisons of numbers"
        if literal.predicate in COMPARISONS:
            return (
                None if shared & self.language.numeric else f"type {_either(shared)} is not taken as numeric"
            )
        constants = (arg for arg in literal.args if not any(variables(arg)))
        return next((self._constant(arg, shared) for arg in constants), None)

    def _constant(self, value: Term, names: set[str]) -> str | None:
        if not self.options.constants:
            return f"--no-constants leaves out {self._show(value)}"
        if self.options.search == "greedy":
            return f"--search greedy names a constant such as {self._show(value)} only where a mode has #"
        allowed = [self.language.constants[name] for name in names if name in self.language.constants]
        if isinstance(value, tuple) or any(values is None or value in values for values in allowed):
            return None
        return (
            f"{self._show(value)} is not among the constants of type {_either(names)} that rules may name; "
            f"a mode with #{min(names)} in that place allows it"
        )

    def _bind(self, literal: Struct, types: Types) -> None:
        fitting = [mode for mode in self._modes(literal.predicate) if not self._clash(literal, mode, types)]
        for place, arg in enumerate(literal.args):
            names = {str(mode.types[place]) for mode in fitting} if isinstance(arg, Var) else set()
            for variable in variables(arg):
                types[variable] = names or types.get(variable, set())

    def _show(self, term: Term) -> str:
        return format_term(term, self.names)


def _either(names: set[str]) -> str:
    return " or ".join(sorted(names))
