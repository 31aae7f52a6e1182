"""Why a goal holds or fails under some rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Literal

from ilp.errors import InputError
from ilp.explanation.parses import ParseStep, control_predicate, parse_steps
from ilp.logic.clauses import Clause
from ilp.logic.goals import conjuncts
from ilp.logic.printer import format_clause, format_term, variable_names
from ilp.logic.rows import Rows
from ilp.logic.subsumption import match
from ilp.logic.terms import Predicate, Real, Struct, Term, Var, to_term, variables
from ilp.program.columns import read_as_expected
from ilp.program.needs import check_needs
from ilp.program.program import Program
from ilp.program.reading import RulesLike, read_program
from ilp.program.scorecard import points_predicate, subject_size, without_once
from ilp.program.spelling import read_spelled_goal
from ilp.task.background import Background
from ilp.task.slices import Slicer
from ilp.task.task import Task

Kind = Literal["rule", "fact", "builtin", "absent", "clause", "passed", "failed", "stuck", "known", "omitted"]

_PLAIN_ROLES: Mapping[str, tuple[Kind, str]] = {
    "fact": ("fact", "fact"),
    "builtin": ("builtin", "built-in"),
    "absent": ("absent", "has no proof"),
    "opaque": ("omitted", "holds, by a proof too large to show"),
    "passed": ("passed", "holds"),
    "failed": ("failed", "fails"),
    "limit": ("stuck", "loops, or needs more steps than the limit allows"),
    "known": ("known", "is a similar fact"),
}
_OUTCOMES = {"mismatch": "its head does not match", "untried": "never reached", "proved": "succeeds"}
_VERDICTS = {"holds": "holds", "fails": "does not hold", "stuck": "is stuck: it neither holds nor fails"}


@dataclass(frozen=True)
class Line:
    """A node of the explanation's tree. Its children are the lines that follow it at the next depth."""

    depth: int
    kind: Kind
    text: str
    remark: str
    progress: float = 0
    """Of a clause that failed, the share of its literals that it got past."""


@dataclass(frozen=True)
class Explanation:
    """True when the goal holds. `str()` draws the tree."""

    goal: str
    """With its first answer filled in."""
    verdict: Literal["holds", "fails", "stuck"]
    lines: tuple[Line, ...]
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __repr__(self) -> str:
        rows = [f"{self.goal} {_VERDICTS[self.verdict]}."]
        for branch, line in zip(_branches(self.lines), self.lines, strict=True):
            if line.depth == 0 and line.kind != "known":
                rows.append("")
            rows.append(f"{branch}{line.text}   % {line.remark}")
        return "\n".join(rows)


def explain(
    rules: RulesLike, source: Task | Background, goal: str | Struct | tuple[object, ...]
) -> Explanation:
    """The proof of `goal`, or how far each clause got. A tuple is the arguments of the rules' target."""
    program = read_program(rules, source)
    source = read_as_expected(source.drawn(None), program) if isinstance(source, Task) else source
    background = source.background if isinstance(source, Task) else source
    is_table = isinstance(source, Task) and source.table is not None and not background.has_text
    if not (isinstance(source, Task) and source.table is not None):
        check_needs(program, background)
    if isinstance(goal, str) and background.is_untyped:
        goal = _single_call(
            read_spelled_goal(goal, background, [*program.calls, *background.predicates()]), program
        )
    if isinstance(goal, tuple):
        goal = Struct(program.target.name, tuple(map(to_term, goal)))
    with Background() if is_table else nullcontext(background) as reader:
        term = reader.engine.read_term(goal) if isinstance(goal, str) else goal
    with (
        background_for(source, program, [_single_call(term, program)]) as needed,
        needed.engine.program(program.text) as module,
    ):
        return explain_loaded(needed, module, program, term, background)


def _single_call(term: Term, program: Program) -> Struct:
    if not isinstance(term, str | Struct) or len(conjuncts(term)) > 1:
        raise InputError(f"the goal must be a single call, as of {program.target}, not {goal_text(term)}")
    return conjuncts(term)[0]


def explain_loaded(
    background: Background, module: str, program: Program, term: Term, whole: Background | None = None
) -> Explanation:
    """As `explain_in`, for a user's goal. The `background` may be a slice of a `whole` one."""
    call = _single_call(term, program)
    found = explain_in(background, module, program, call)
    if found is None:
        known = {*(whole or background).predicates(), *program.calls}
        near = " or ".join(get_close_matches(str(call.predicate), sorted(map(str, known)), 2))
        hint = f"; did you mean {near}?" if near else ""
        raise InputError(f"neither the rules nor the background define {call.predicate}{hint}")
    return replace(found, notes=program.notes)


def background_for(
    source: Task | Background, program: Program, goals: Sequence[Struct]
) -> AbstractContextManager[Background]:
    """For goals about some rows of a table, only the facts that the rules can reach from those."""
    if not isinstance(source, Task):
        return nullcontext(source)
    if (
        source.table is not None
        and source.database
        and all(goal.predicate in (program.target, program.scorer) for goal in goals)
    ):
        rows = source.rows_named(
            source.pos.symbols.intern_all([g.args[0] for g in goals if not any(variables(g.args[0]))])
        )
        if len(rows) == len(goals) and (rows >= 0).all():
            return Slicer(source.database, program.clauses, program.target).background(rows)
    return nullcontext(source.background)


def explain_in(background: Background, module: str, program: Program, goal: Struct) -> Explanation | None:
    """Under the program, which is loaded in `module`. None if nothing defines the goal's predicate."""
    reply: Any = background.engine.call("ilp_explain", "explain", module, goal)
    if reply == "unknown":
        return None
    verdict, answer, lines = reply.args
    subject = (answer if isinstance(answer, Struct) else goal).args[: subject_size(program)]
    is_scored = goal.predicate in (program.target, program.scorer) and verdict != "stuck"
    if is_scored and (points := points_predicate(program)) and not any(variables(subject)):
        lines_of = _scorecard if program.scorer else _sum
        return Explanation(
            goal_text(answer), verdict, tuple(lines_of(background, module, program, points, subject))
        )
    control = control_predicate(program) if goal.predicate == program.target else None
    if control and (steps := parse_steps(background.engine, module, control, goal)):
        return Explanation(goal_text(answer), verdict, tuple(_parse_lines(steps)))
    return Explanation(goal_text(answer), verdict, tuple(_line(program, *line.args) for line in lines))


def _parse_lines(steps: Sequence[ParseStep]) -> Iterator[Line]:
    yield Line(0, "rule", "reductions", "in order; between them, words are shifted")
    for text, rule, tests in steps:
        if rule is None:
            yield Line(1, "failed", text, "the parser does otherwise")
        else:
            yield Line(1, "rule", text, f"by control rule {rule}")
        yield from (Line(2, "passed", goal_text(each), "holds") for each in tests)


def _scorecard(
    background: Background, module: str, program: Program, points: Predicate, subject: tuple[Term, ...]
) -> Iterator[Line]:
    """Each probability, the greatest first, over the clauses that added to it."""
    assert program.scorer
    ids = background.symbols.intern_all(subject)[None]
    found = background.engine.answers(program.scorer, tuple(range(len(subject))), ids, module)
    answers: list[Any] = list(Rows(found.outputs, background.symbols))
    clauses, are_shared = _fired(background, module, points, subject), points.arity == len(subject) + 1
    for *label, probability in answers if are_shared else sorted(answers, key=lambda each: -each[-1]):
        own = [each for each in clauses if are_shared or each[1].args[-2] == label[0]]
        goal = goal_text(Struct(program.scorer.name, (*subject, *label, Real(f"{probability:.4g}"))))
        if are_shared and label and label[0] != answers[0][0]:
            yield Line(0, "rule", goal, "the rest")
            continue
        total = sum(head.args[-1] for _, head, _ in own)
        yield Line(0, "rule", goal, f"from {total:+.3f} points in all")
        yield from _point_lines(own, "+.3f")


def _sum(
    background: Background, module: str, program: Program, points: Predicate, subject: tuple[Term, ...]
) -> Iterator[Line]:
    """A regression's total, over the clauses that added to it."""
    clauses = _fired(background, module, points, subject)
    total = sum(head.args[-1] for _, head, _ in clauses)
    yield Line(
        0, "rule", f"{total:.10g}", "the sum of these points, which is then kept within the training range"
    )
    yield from _point_lines(clauses, "+.10g")


def _fired(background: Background, module: str, points: Predicate, subject: tuple[Term, ...]) -> list[Any]:
    """The number, the head and the body of each weighted clause that holds."""
    goal = Struct(points.name, (*subject, *map(Var, range(points.arity - len(subject)))))
    reply: Any = background.engine.call("ilp_explain", "fired", module, goal)
    return [each.args for each in reply]


def _point_lines(fired: Sequence[Any], style: str) -> Iterator[Line]:
    for number, head, body in fired:
        tests = "always" if body == "true" else ", ".join(map(goal_text, without_once(conjuncts(body))))
        yield Line(1, "passed", f"{head.args[-1]:{style}}  {tests}", f"weighted clause {number}")


def _line(program: Program, depth: int, term: Any, role: Any) -> Line:
    if role == "more":
        return Line(depth, "omitted", "...", "the rest is left out")
    if isinstance(role, str):
        kind, remark = _PLAIN_ROLES[role]
        return Line(depth, kind, goal_text(term), remark)
    if role.name == "error":
        return Line(depth, "stuck", goal_text(term), f"throws an error: {role.args[0]}")
    origin, number = role.args[:2]
    name = f"clause {number}" if origin == "rules" else f"background clause {number}"
    if role.name == "rule":
        return Line(depth, "rule", goal_text(term), f"by {name}")
    clause, outcome = _as_written(_clause(term), program), role.args[2]
    text = format_clause(clause, width=10**6)
    if isinstance(outcome, str):
        return Line(depth, "clause", text, f"{name}: {_OUTCOMES[outcome]}")
    position, instance, tries, _ = outcome.args
    if not position:
        return Line(depth, "stuck", text, f"{name} hangs")
    remark = f"{name} stops at literal {position}{_bindings(clause, _clause(instance))}"
    if tries > 1:
        remark += f", as in {tries - 1:,} other {'try' if tries == 2 else 'tries'}"
    return Line(depth, "clause", text, remark, position / (len(clause.body) + 1))


def _clause(pair: Any) -> Clause:
    head, body = pair.args
    return Clause(conjuncts(head)[0], tuple(conjuncts(goal)[0] for goal in body))


def _as_written(clause: Clause, program: Program) -> Clause:
    """The program's own text of the clause, since Prolog keeps no names of variables."""
    wanted = clause.canonical()
    same_head = (each for each in program.clauses if each.head.predicate == clause.head.predicate)
    return next((each for each in same_head if each.canonical() == wanted), clause)


def goal_text(term: Term) -> str:
    """Open variables are named from the end of the alphabet, apart from a clause's letters."""
    uses = Counter(variables(term))
    shared = [variable for variable in uses if uses[variable] > 1]
    names = {variable: "XYZW"[n % 4] + str(n // 4 or "") for n, variable in enumerate(shared)}
    return format_term(Struct(term) if isinstance(term, str) else term, dict.fromkeys(uses, "_") | names)


def _bindings(clause: Clause, instance: Clause) -> str:
    names = variable_names(clause)
    values = match((clause.head, *clause.body), (instance.head, *instance.body), {}) or {}
    bound = [v for v in clause.variables if names[v] != "_" and not isinstance(values.get(v, v), Var)]
    return " with " + ", ".join(f"{names[v]} = {goal_text(values[v])}" for v in bound) if bound else ""


def _branches(lines: Sequence[Line]) -> list[str]:
    """The box drawing before each line. From the last line up, `below` holds the depths that continue."""
    drawn, below = [], set[int]()
    for line in reversed(lines):
        trunk = "".join("│  " if depth in below else "   " for depth in range(1, line.depth))
        drawn.append(trunk + ("├─ " if line.depth in below else "└─ ") if line.depth else "")
        below = {depth for depth in below if depth < line.depth} | {line.depth}
    return drawn[::-1]
