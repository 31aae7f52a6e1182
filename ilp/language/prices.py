"""What a clause costs to write down, in literals. Every search and every comparison uses these prices."""

from collections.abc import Iterable
from math import log2

from ilp.logic.builtins import COMPARISONS, DIFFERENT, GATHERING, NUMBER, UNIFY
from ilp.logic.clauses import Clause, folded, independent_parts, is_fact
from ilp.logic.goals import called_goals, conjuncts, is_negation, is_test
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.task.bias import Language, Mode
from ilp.task.task import Task

UNASKED_ARITHMETIC = 0.6
"""A user who gives arithmetic in the background wants the rules to use it."""
LONG_CLAUSE = 10
LATE_DISCOUNT = 0.7
"""A clause's plain calls beyond so many cost this share less."""

USUAL_VALUES = 48
"""A type whose values are not listed is taken to have so many."""
NEGATION = 0.6
"""Beyond its literal. A negation holds by default, so it fits by chance more easily."""
COMPARISON = 0.6
"""Beyond its literal. Any two numbers compare one way or the other."""
EQUALITY = 0.2
"""It is folded into the arguments, so it is hardly seen."""
PATTERN = 0.5
"""A term such as `[H|T]` does a literal's work in less room. Each doubling of its depth adds half as much."""
INNER_CONSTANT = 0.7
"""For each name or number inside a pattern."""
AGGREGATE = 2
"""Beyond the literals inside it. There are many to choose from, so one fits by chance easily."""
CHEAPEST_NESTING = 5 + AGGREGATE
"""About what a short clause costs that has an aggregate, or negates a body."""
CHOICE_BITS = 6
"""The bits of choosing a constant that weigh as much as one literal."""
AGAINST_GUESS = 1.5
"""For a constant, comparison or join that inference did not expect. It must be dearer, but not hidden."""
MEMORISING = 3
"""For a clause that can single examples out, shared among the positives that it covers."""
SINGLING_BODY = 5
"""So many literals can single an example out as a constant does."""


class Prices:
    """A literal costs 1, and a constant the bits that choose it from the values of its type."""

    def __init__(self, task: Task, language: Language) -> None:
        self._language, background = language, task.background
        unary = (mode.predicate for mode in language.modes if len(mode.types) == 1)
        tables = map(background.table, filter(background.is_table, unary))
        self._named = {background.symbols.terms[table[0, 0]] for table in tables if len(table) == 1}
        """The constants that have a predicate of their own, as 0 has `zero/1`."""
        modes = (language.head, *language.modes, *language.unlinked)
        self._modes: dict[Predicate, Mode] = {mode.predicate: mode for mode in reversed(modes)}
        self._table_modes = [mode for mode in modes if "?" in mode.markers or mode is language.head]
        self._declared_constants = {mode.types[place] for mode in modes for place in mode.places("#")}

    def constant(self, kind: str | None) -> float:
        """The price of one constant of this type. One that seems to name things is unlikely to take any."""
        language = self._language
        listed = language.constants.get(kind or "")
        expected = (
            kind in language.constants or kind in self._declared_constants or kind not in language.values
        )
        return price_of_choice(len(listed) if listed else self._size(kind)) + (
            0 if expected else AGAINST_GUESS
        )

    def threshold(self, kind: str | None) -> float:
        """The price of the number that a variable of this type is compared with."""
        return price_of_choice(self._size(kind)) + self._unless_numeric(kind)

    def comparison(self, kind: str | None) -> float:
        """The price of comparing two variables, beyond the literal itself."""
        return COMPARISON + self._unless_numeric(kind)

    def call(self, mode: Mode, constant_places: Iterable[int]) -> float:
        return 1 + sum(self.constant(mode.types[place]) for place in constant_places)

    def clause(self, clause: Clause) -> float:
        head = list(variables(clause.head))
        binders = tuple(goal for goal in clause.body if not is_test(goal) or goal.predicate in COMPARISONS)
        unbound = len(set(head).difference(variables(binders)))
        repeats = len(head) - len(set(head))
        head_cost = self._goal(clause.head, set()) + EQUALITY * (repeats + unbound / 2)
        return head_cost + self.body(clause, clause.body)

    def in_theory(self, clause: Clause, positives: float) -> float:
        """The price of a clause that covers so many. One that serves few may fit by chance."""
        # A bare fact is spared: it is only ever kept as the base of a recursion.
        has_constants = self.constants_in(clause) > 0 and not is_fact(clause)
        can_single_out = has_constants or len(clause.body) >= SINGLING_BODY
        memorising = MEMORISING / max(1, positives) if can_single_out else 0
        # Every further call must hold of the same positives, so it has less freedom to fit by chance.
        own = self.clause(clause) - LATE_DISCOUNT * max(0, self._plain_calls(clause) - LONG_CLAUSE)
        return own + memorising + AGAINST_GUESS * (self._clashes(clause) + self._strangers(clause))

    def _plain_calls(self, clause: Clause) -> int:
        """The literals in those parts of the body that have no negation, constant or comparison."""
        parts = independent_parts(clause) if clause.size > LONG_CLAUSE else ()
        return sum(len(part) for part in parts if self.body(clause, part) == len(part))

    def _strangers(self, clause: Clause) -> int:
        """How many of its variables stand for other examples than its own."""
        own, keys = set(variables(clause.head)), self._language.keys
        return sum(kind in keys and var not in own for var, kind in self.types_in(clause).items())

    def _clashes(self, clause: Clause) -> int:
        """How many of its variables join the columns of tables whose inferred types differ."""
        types: dict[Var, set[str | None]] = {}
        for goal in (clause.head, *called_goals(clause.body)):
            modes = [mode for mode in self._table_modes if mode.predicate == goal.predicate]
            for place, arg in enumerate(goal.args if modes else ()):
                if isinstance(arg, Var):
                    here = {mode.types[place] for mode in modes}
                    types[arg] = types.get(arg, here) & here
        return sum(not each for each in types.values())

    def constants_in(self, clause: Clause) -> int:
        """How many constants and thresholds it has, beyond those that the user's modes or predicates name."""
        clause = folded(clause)
        demanded = {clause.head.args[place] for place in self._language.head.places("#")}
        demanded.update(self._named)
        args = (arg for goal in (clause.head, *called_goals(clause.body)) for arg in goal.args)
        return sum(arg != () and arg not in demanded and not any(variables(arg)) for arg in args)

    def body(self, clause: Clause, literals: Iterable[Struct]) -> float:
        """The price of some of the clause's literals."""
        named: set[Term] = {arg for arg in clause.head.args if not isinstance(arg, Var)}
        cost, types = 0.0, self.types_in(clause)
        for literal in literals:
            predicate = literal.predicate
            if is_negation(literal):
                cost += NEGATION + max(1, self.body(clause, conjuncts(literal.args[0])))
            elif predicate == ("is", 2):
                cost += UNASKED_ARITHMETIC + _arithmetic(literal.args[1])
            elif predicate == (";", 2):
                first, *others = called_goals([literal])
                # A formula that is computed if its output is unbound, and else checked, is said once.
                cost += self.body(clause, others[:1] if first.predicate == ("var", 1) else [first, *others])
            elif predicate in GATHERING:
                cost += AGGREGATE + self.body(clause, conjuncts(literal.args[1]))
            elif predicate in (("distinct", 1), ("once", 1)):
                cost += self.body(clause, conjuncts(literal.args[0]))
            elif predicate in (UNIFY, DIFFERENT):
                # An equality is cheap because it is folded into the arguments.
                kind = types.get(next(variables(literal), None))
                value = self.constant(kind) if _has_constant(literal) else 0
                cost += (value or EQUALITY) if predicate == UNIFY else 1 + NEGATION + value
            elif predicate in COMPARISONS:
                kind = types.get(next(variables(literal), None))
                cost += 1 + (self.threshold(kind) if _has_constant(literal) else self.comparison(kind))
            elif predicate != NUMBER:
                cost += self._goal(literal, named)
        return cost

    def _goal(self, goal: Struct, named: set[Term]) -> float:
        """A constant that the head has `named` only stands for the variable that it replaced."""
        mode, cost = self._modes.get(goal.predicate), 1.0
        for place, arg in enumerate(goal.args):
            if isinstance(arg, Var) or arg in named:
                continue
            if isinstance(arg, Struct | tuple):
                cost += PATTERN * (
                    1 + log2(max(1, _open_terms(arg))) / 2
                ) + INNER_CONSTANT * _constants_inside(arg)
            else:
                cost += self.constant(mode.types[place] if mode else None)
        return cost

    def types_in(self, clause: Clause) -> dict[Term | None, str | None]:
        """The type of each variable, by the first goal that has it."""
        types: dict[Term | None, str | None] = {}
        for goal in (clause.head, *called_goals(clause.body)):
            if mode := self._modes.get(goal.predicate):
                for arg, kind in zip(goal.args, mode.types, strict=True):
                    if isinstance(arg, Var):
                        types.setdefault(arg, kind)
        return types

    def _size(self, kind: str | None) -> int:
        return len(self._language.values.get(kind or "", ())) or USUAL_VALUES

    def _unless_numeric(self, kind: str | None) -> float:
        guessed_otherwise = kind in self._language.values and kind not in self._language.numeric
        return AGAINST_GUESS if guessed_otherwise else 0


def price_of_choice(choices: int) -> float:
    """The price of a constant that was chosen from so many."""
    return log2(choices + 1) / CHOICE_BITS


def _arithmetic(formula: Term) -> float:
    """A literal for each operator, as if the background had it, and one for each number."""
    if isinstance(formula, Struct):
        return 1 + sum(map(_arithmetic, formula.args))
    return 0 if isinstance(formula, Var) else 1


def _open_terms(term: Term) -> int:
    """The compound terms in it that have a variable, such as each cell of `[A,B|C]`."""
    if isinstance(term, Struct | tuple) and any(variables(term)):
        return 1 + sum(map(_open_terms, term.args if isinstance(term, Struct) else term))
    return 0


def _constants_inside(term: Term) -> int:
    if isinstance(term, Struct | tuple):
        return sum(map(_constants_inside, term.args if isinstance(term, Struct) else term))
    return not isinstance(term, Var)


def _has_constant(literal: Struct) -> bool:
    return not all(isinstance(arg, Var) for arg in literal.args)
