"""What a revision changed in the user's rules, and why."""

from __future__ import annotations

from dataclasses import dataclass

from ilp.logic.clauses import Clause
from ilp.logic.printer import format_term, variable_names
from ilp.logic.terms import Struct
from ilp.phrases import listing, quantity
from ilp.program.answers import Answer

_SHOWN = 3


@dataclass(frozen=True, repr=False)
class Change:
    """A clause that was changed, dropped or added. With neither clause, the target was tabled."""

    before: Clause | None
    after: Clause | None
    old: tuple[Struct, ...] = ()
    new: tuple[Struct, ...] = ()
    """Of a changed clause, the goals or the head that went and those that came."""
    line: int | None = None
    """Where the clause began in the rules as they were given."""
    forced_by: tuple[Answer, ...] = ()
    """The examples that were wrong until this change, and that the revised rules get right."""
    spoils: tuple[Answer, ...] = ()
    """Those that were right until it, and that they get wrong."""

    def lines(self) -> tuple[str, str]:
        """What was done, and the examples that forced it."""
        forced = listing(map(_example, self.forced_by), _SHOWN)
        spoilt = f" It spoils {listing(map(_example, self.spoils), _SHOWN)}." if self.spoils else ""
        reason = (
            f"It mends {quantity(len(self.forced_by), 'example')}: {forced}."
            if forced
            else "It serves the others."
        )
        done = self._deed()
        return (
            f"Line {self.line}: {done}" if self.line else done[0].upper() + done[1:]
        ), f"  {reason}{spoilt}"

    def _deed(self) -> str:
        if self.before is None:
            return (
                f"added the clause {_clause(self.after)}"
                if self.after
                else "tabled the target, which looped."
            )
        if self.after is None:
            return f"dropped the clause {_clause(self.before)}"
        if not self.old and not self.new:
            return f"replaced the clause by {_clause(self.after)}"
        old, new = _goals(self.old, self.before), _goals(self.new, self.after)
        if old and new:
            return f"changed {old} to {new}."
        return f"dropped {old}." if old else f"added {new}."

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def _goals(goals: tuple[Struct, ...], clause: Clause) -> str:
    """With the names that the user wrote, even for a variable that occurs once."""
    names = variable_names(clause)
    names |= {each: each.name for each in clause.variables if each.name and names[each] == "_"}
    return ", ".join(format_term(goal, names) for goal in goals)


def _clause(clause: Clause) -> str:
    return _goals((clause.head,), clause) + (f" :- {_goals(clause.body, clause)}." if clause.body else ".")


def _example(answer: Answer) -> str:
    text = repr(answer).removesuffix(".")
    return text if len(text) < 100 else text[:100] + "..."
