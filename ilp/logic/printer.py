"""The one place where terms and clauses become Prolog text."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import chain, count
from textwrap import indent

from ilp.logic.builtins import AGGREGATE_ALL
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, NESTING, conjuncts, is_negation
from ilp.logic.terms import CONS, Day, Predicate, String, Struct, Term, Var, Verbatim, bare, variables

_PLAIN = re.compile(r"[a-z][a-zA-Z0-9_]*")
_SPECIAL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
_PRIORITY_700 = {
    "=",
    "\\=",
    "==",
    "\\==",
    "<",
    ">",
    "=<",
    ">=",
    "=:=",
    "=\\=",
    "is",
    "@<",
    "@>",
    "@=<",
    "@>=",
}
_INFIX = dict.fromkeys(_PRIORITY_700, 700) | {"+": 500, "-": 500, "*": 400, "/": 400, "div": 400, "mod": 400}
_ARGUMENT = 999


def format_atom(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else _quote(name, "'")


def format_predicate(predicate: Predicate) -> str:
    """`name/arity`, safe inside a directive even when the name is an operator."""
    return f"({format_atom(predicate.name)})/{predicate.arity}"


def format_term(term: Term, names: Mapping[Var, str] | None = None, priority: int = _ARGUMENT) -> str:
    if isinstance(term, str):
        return format_atom(term)
    if isinstance(term, Day):
        return re.sub(r"^(\d+)(\d\d)(\d\d)", r"\1_\2_\3", format_term(bare(term)))
    if isinstance(term, int):
        return str(term) if term.bit_length() < 2000 else str(Decimal(term))  # `str` refuses the longest.
    if isinstance(term, float):
        return _format_float(term)
    if isinstance(term, Var):
        return names[term] if names is not None else f"_{term.id}"
    if isinstance(term, String):
        return term.text if isinstance(term, Verbatim) else _quote(term.text, '"')
    if isinstance(term, tuple):
        return "[" + ",".join(format_term(item, names) for item in term) + "]"
    return _format_struct(term, names, priority)


def plain_text(term: Term) -> str:
    """For people and for other programs: an atom has no quotes."""
    return term if isinstance(term, str) else format_term(term)


def variable_names(clause: Clause) -> dict[Var, str]:
    """A distinct name for each variable: its own, or else a letter. One that occurs once starts with `_`."""
    occurrences = list(variables((clause.head, *clause.body)))
    uses = Counter(occurrences)
    own = {variable: variable.name for variable in reversed(occurrences) if variable.name}
    names: dict[Var, str] = {}
    taken = set[str]()
    for variable in (each for each in uses if each in own):
        name = own[variable]
        if uses[variable] > 1:
            name = name.lstrip("_")
            is_valid = name[:1].isupper()
        else:
            is_valid = name.startswith("_")
        if is_valid:
            numbered = chain([name], (f"{name}{number}" for number in count(2)))
            names[variable] = next(each for each in numbered if each not in taken)
            taken.add(names[variable])
    letters = (chr(ord("A") + n % 26) + str(n // 26 or "") for n in count())
    free = (letter for letter in letters if letter not in taken)
    return {each: names.get(each) or (next(free) if times > 1 else "_") for each, times in uses.items()}


def format_goal(goal: Struct) -> str:
    """The goal by itself, with a name for each of its variables."""
    return format_term(goal, variable_names(Clause(goal, (goal,))))


def format_clause(clause: Clause, width: int = 100) -> str:
    """The clause with its full stop, on one line if that fits."""
    names = variable_names(clause)
    head = format_term(clause.head, names)
    if not clause.body:
        return f"{head}."
    line = f"{head} :- {', '.join(format_term(literal, names) for literal in clause.body)}."
    if len(line) <= width:
        return line
    return f"{head} :-\n{indent(_in_lines(clause.body, names, width - 5), '    ')}."


def _in_lines(goals: Sequence[Struct], names: Mapping[Var, str], width: int) -> str:
    """A goal a line. A short test stays beside the goal before it, and an answer beside its cut."""
    lines: list[str] = []
    for place, goal in enumerate(goals):
        text = format_term(goal, names)
        follows = place > 0 and (
            goal.name in _PRIORITY_700 and (goal.name != "is" or goals[place - 1] == CUT)
        )
        if follows and "\n" not in lines[-1] and len(lines[-1]) + len(text) + 2 <= width:
            lines[-1] += f", {text}"
        else:
            lines.append(text if len(text) <= width else _spread(goal, names, width) or text)
    return ",\n".join(lines)


def _spread(literal: Struct, names: Mapping[Var, str], width: int) -> str | None:
    """A literal that has several goals inside it, with those on lines of their own."""
    if literal.predicate not in NESTING or not isinstance(
        inner := literal.args[NESTING[literal.predicate]], Struct
    ):
        return None
    if len(goals := conjuncts(inner)) == 1 and inner.predicate not in NESTING:
        return None

    def enclosed(opening: str, closing: str) -> str:
        lines = indent(_in_lines(goals, names, width - len(opening) - len(closing)), " " * len(opening))
        return f"{opening}{lines.lstrip()}{closing}"

    if literal.predicate == AGGREGATE_ALL:
        template, result = (format_term(arg, names) for arg in literal.args[::2])
        return f"aggregate_all({template},\n{enclosed('    ( ', ' )')},\n    {result})"
    return enclosed("\\+ ( ", " )") if is_negation(literal) else enclosed(f"{literal.name}(( ", " ))")


def _format_struct(term: Struct, names: Mapping[Var, str] | None, priority: int) -> str:
    if not term.args:
        return "!" if term.name == "!" else format_atom(term.name)
    if term.predicate == (CONS, 2):
        items: list[str] = []
        tail: Term = term
        while isinstance(tail, Struct) and tail.predicate == (CONS, 2):
            items.append(format_term(tail.args[0], names))
            tail = tail.args[1]
        return f"[{','.join(items)}|{format_term(tail, names)}]"
    if is_negation(term) and isinstance(term.args[0], Struct) and priority == _ARGUMENT:
        return "\\+ " + format_term(term.args[0], names)
    if term.predicate == (",", 2) and all(isinstance(part, Struct) for part in term.args):
        return "(" + ", ".join(format_term(goal, names) for goal in conjuncts(term)) + ")"
    if term.predicate == (";", 2) and all(isinstance(part, Struct) for part in term.args):
        return "(" + " ; ".join(_disjunct(goal, names) for goal in _disjuncts(term)) + ")"
    if term.predicate == ("->", 2) and all(isinstance(part, Struct) for part in term.args):
        arrow = " -> ".join(format_term(part, names) for part in term.args)
        return arrow if priority > _ARGUMENT else f"({arrow})"
    if term.predicate == ("-", 1) and isinstance(term.args[0], Var) and priority == _ARGUMENT:
        return "-" + format_term(term.args[0], names)
    if term.name in _INFIX and len(term.args) == 2 and not any(map(_may_be_operator, term.args)):
        return _format_infix(term, names, priority)
    if term.name in _PRIORITY_700 and len(term.args) == 2:
        return _format_infix(term, names, priority)
    return f"{format_atom(term.name)}({','.join(format_term(arg, names) for arg in term.args)})"


def _may_be_operator(term: Term) -> bool:
    """A background may declare any atom as one, but hardly the `count` of `sum(X) / count`."""
    return isinstance(term, str) and term != "count"


def _disjunct(goal: Term, names: Mapping[Var, str] | None) -> str:
    is_choice = isinstance(goal, Struct) and goal.predicate == ("->", 2)
    return format_term(goal, names, _ARGUMENT + is_choice)


def _disjuncts(goal: Term) -> list[Term]:
    goals = []
    while isinstance(goal, Struct) and goal.predicate == (";", 2):
        goals.append(goal.args[0])
        goal = goal.args[1]
    return [*goals, goal]


def _format_infix(term: Struct, names: Mapping[Var, str] | None, priority: int) -> str:
    own = _INFIX[term.name]
    left = _operand(term.args[0], names, own - (own == 700))
    text = f"{left} {term.name} {_operand(term.args[1], names, own - 1)}"
    return f"({text})" if own > priority else text


def _operand(term: Term, names: Mapping[Var, str] | None, priority: int) -> str:
    text = format_term(term, names, priority)
    return f"({text})" if isinstance(term, str) and term in _WORD_OPERATORS else text


_WORD_OPERATORS = frozenset(
    "discontiguous dynamic initialization meta_predicate module_transparent multifile public table "  # noqa: SIM905
    "thread_initialization thread_local volatile tnot as divmod div is mod rdiv rem tdiv xor".split()
)


def _format_float(value: float) -> str:
    if math.isnan(value):
        return "1.5NaN"
    if math.isinf(value):
        return "1.0Inf" if value > 0 else "-1.0Inf"
    digits, mark, exponent = repr(float(value)).partition("e")
    return (digits if "." in digits else digits + ".0") + mark + exponent


def _quote(text: str, mark: str) -> str:
    text = text.replace("\\", "\\\\").replace(mark, "\\" + mark).replace("\n", "\\xa\\")
    return mark + _SPECIAL.sub(lambda found: f"\\x{ord(found[0]):x}\\", text) + mark


# Python shows goals and clauses as Prolog. Their own modules cannot say so, since this one needs them.
Struct.__repr__ = format_goal  # type: ignore[method-assign, assignment]
Clause.__repr__ = format_clause  # type: ignore[method-assign, assignment]
