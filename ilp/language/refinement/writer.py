"""Writes out as literals the refinements that were scored as numbers."""

from __future__ import annotations

from collections.abc import Sequence

from ilp.language.calls import Call
from ilp.language.refinement.parts import Part
from ilp.language.refinement.table_tests import Test
from ilp.language.refinement.variables import Variable, Variables, support
from ilp.logic.clauses import Clause, rename
from ilp.logic.goals import is_negation, negation
from ilp.logic.terms import Struct, Var, variables


class Writer:
    def __init__(self, name: str, known: Variables) -> None:
        self._variables = known
        self.head = Struct(name, tuple(each.var for each in known.head))
        self._bound: dict[Part, dict[Var, None]] = {}

    def clause(self, parts: Sequence[Part]) -> Clause:
        """Determinate parts come first, as they are the quickest to run."""
        ordered = sorted(parts, key=lambda part: bool(self.local(part)))
        literals = (each for place, part in enumerate(ordered) for each in self.apart(part, place))
        return Clause(self.head, tuple(dict.fromkeys(literals)))

    def adopted(self, part: Part) -> Part:
        """A part from elsewhere about the head's variables. Its others become new ones that stay its own."""
        own = (var for var in variables(part) if var.id >= len(self.head.args))
        names = {var: self._variables.copy(Var(0), (part, var)) for var in own}
        adopted = tuple(rename(literal, names) for literal in part)
        self._bound[adopted] = {}
        return adopted

    def bound(self, part: Part) -> dict[Var, None]:
        """The variables that a part binds, in order."""
        if part not in self._bound:
            found = variables(tuple(literal for literal in part if not is_negation(literal)))
            self._bound[part] = dict.fromkeys(var for var in found if var.id >= len(self.head.args))
        return self._bound[part]

    def local(self, part: Part) -> list[Var]:
        """The variables that another part may not share."""
        return [var for var in self.bound(part) if not self._variables[var].determinate]

    def apart(self, part: Part, tag: object) -> Part:
        fresh = {var: self._variables.copy(var, tag) for var in self.local(part)} if tag else {}
        return tuple(rename(literal, fresh) for literal in part) if fresh else part

    def tested(self, part: Part, test: Test, inputs: list[Variable], negated: bool) -> Part:
        """The part with a test, and the determinate literals that its inputs need."""
        needed = support(inputs, self.bound(part))
        if isinstance(test, Call):
            taken = None if test.outputs and test.relation.functional else self.bound(part + needed)
            added = (*needed, self._variables.apply(test, inputs, taken)[0])
        else:
            added = (*needed, *test(*(each.var for each in inputs)))
        return (*part, self.negated(added, part)) if negated else tuple(dict.fromkeys(part + added))

    def negated(self, literals: Part, outside: Part) -> Struct:
        if len(literals) == 1 and literals[0].predicate == ("=", 2):
            return Struct("\\=", literals[0].args)
        bound = {*self.bound(outside), *variables(self.head)}
        tag = ("not", literals, len(outside))
        inner = {var: self._variables.copy(var, tag) for var in variables(literals) if var not in bound}
        return negation(*(rename(literal, inner) for literal in literals))
