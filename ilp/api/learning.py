"""Learning from Python: check the options, run a learner, and have Prolog measure its rules."""

from __future__ import annotations

import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ilp.api.keywords import NOT_FOR_NUMBERS, check_keywords, configure, drawing_for, with_base_cases
from ilp.api.registry import LEARNERS
from ilp.engine.client import Engine
from ilp.errors import InputError
from ilp.evaluation.finishing import finish
from ilp.evaluation.scoring import score
from ilp.explanation.hints import hints
from ilp.explanation.rivals import with_rivals_told
from ilp.phrases import NextStep
from ilp.program.answers import POSITIVES_ALONE
from ilp.program.emit import emit
from ilp.program.program import Program
from ilp.program.theory import Theory
from ilp.report.notebook import DisplayedTheory
from ilp.search.options import Options
from ilp.task.amounts import ends_with_amount
from ilp.task.kind import Kind
from ilp.task.task import Task
from ilp.work.events import Event, Notice, Progress, Run, share_of_time

if TYPE_CHECKING:
    from ilp.api.asking import Interview

_LEAST_COUNTING_SECONDS = 25
_MOSTLY_RIGHT = 0.5
_COUNT_CUT_SHORT = "The final count was cut short, so its figures may be too low. `ilp test` counts in full."


def learn(
    task: Task,
    learner: str = "foil",
    *,
    time_limit: float = 600,
    seed: int = 0,
    listener: Callable[[Event], None] | None = None,
    trace: bool = False,
    standalone: bool = False,
    **keywords: Any,
) -> Theory:
    """Learn rules for `task.target`. `str(theory)` is runnable Prolog; a theory with no clause is false.

    The time limit and Ctrl-C end the search with the best theory so far. `listener` gets each event
    as it happens; with `trace`, these include each step of the search, and are kept in `theory.events`.
    `keywords` are the command line's options (`max_body=3`, `negation=False`); one that the learner
    cannot honour raises `InputError`. Among them, `oracle=` is a function that says whether a goal is true,
    and is asked about the most telling cases; `revise=` gives rules to mend.
    """
    if not isinstance(task, Task):
        raise InputError(f"learn needs an ilp.Task, such as ilp.load gives, not a {type(task).__name__}")
    if not len(task.pos):
        raise InputError(f"there are no positive examples of {task.target}")
    given = check_keywords(learner, time_limit=time_limit, seed=seed, **keywords)
    task = task.drawn(drawing_for({"learner": learner, **given}))
    options = configure(task, seed, given, learner)
    # Rules to revise are the whole definition, as they would be if consulted after the background.
    options, kept = (options, []) if "revise" in given else with_base_cases(task, learner, options)
    if options.search == "greedy" and options.balanced:
        raise InputError("--balanced does not go with --search greedy")
    task, options = _with_saved_answers(options.applied_to(task), options)
    options = replace(options, seeks_rivals=task.table is None)
    events: list[Event] = []

    def record(event: Event) -> None:
        if trace or isinstance(event, Notice):
            events.append(event)
        if listener:
            listener(event)

    if task.table is None:  # A classifier's rules run beside only the facts that they read.
        to_prove = (task.pos, task.neg) if task.background.has_text else ()  # Joins count on tuples alone.
        task.background.start([rows.ids for rows in to_prove if rows is not None])
    asked = _interview(task, options, given, time_limit, listener) if "oracle" in given else None
    if asked:
        task, options = asked.task, asked.options
    search = Run(time_limit, record, tracing=trace, effort=options.effort)
    with _stoppable(task, search):
        found, finished = _search(task, learner, options, given, search)
    stopped = list(_why_stopped(search, found))

    count = Run(max(time_limit, _LEAST_COUNTING_SECONDS), listener)
    with _stoppable(task, count):
        count.emit(Progress("Running the rules"))
        theory = finished(standalone=standalone, remarks=stopped)
    if asked:
        theory = replace(theory, answers=asked.answers, advice=(asked.summary(bool(theory.rivals)),))
    theory = with_rivals_told(theory, task, has_asked=bool(asked))
    if count.over and theory.covered.stuck:
        notes = (*theory.notes, _COUNT_CUT_SHORT)
        theory = replace(theory, text=f"{theory.text}\n% {_COUNT_CUT_SHORT}\n", notes=notes)

    trouble = list(_warning(task.background.engine))
    if trouble and not listener:
        warnings.warn(trouble[0].removeprefix("Warning: "), stacklevel=2)
    notices = (event.message for event in events if isinstance(event, Notice))
    return replace(
        DisplayedTheory(**theory.fields()),
        notes=tuple(
            dict.fromkeys((*task.notices, *kept, *notices, *trouble, *hints(task, theory), *theory.notes))
        ),
        events=tuple(events),
        interrupted=search.interrupted or count.interrupted,
    )


def _search(
    task: Task, learner: str, options: Options, given: Mapping[str, Any], run: Run
) -> tuple[bool, Callable[..., Theory]]:
    """Whether there are any rules, and the function that prints and counts them."""
    if "revise" in given:
        from ilp.api.revising import Reviser

        reviser = Reviser(task, given["revise"])
        return True, partial(reviser.finish, reviser.search(options, run), options)
    if may_be_regression(task, learner, given):
        program = _exact_or_near(task, learner, options, run)
    else:
        program = _program(task, learner, options, run)
    return bool(program), partial(finish, task, program, options)


def _with_saved_answers(task: Task, options: Options) -> tuple[Task, Options]:
    """A file of answers may say that its negatives leave the task one of positives alone."""
    if task.neg is None or task.table is not None or POSITIVES_ALONE not in task.background.predicates():
        return task, options
    return task.replace(neg=None), replace(options, refuted=task.neg.ids)


def _interview(
    task: Task,
    options: Options,
    given: Mapping[str, Any],
    time_limit: float,
    listener: Callable[[Event], None] | None,
) -> Interview:
    """The time limit holds for each search, and does not count the wait for answers."""
    from ilp.api.asking import QUESTIONS, interview

    def forward(event: Event) -> None:
        if listener and not isinstance(event, Notice):  # The last search gives its own.
            listener(event)

    @contextmanager
    def new_run() -> Iterator[Run]:
        run = Run(time_limit, forward, effort=options.effort)
        with _stoppable(task, run):
            yield run

    if task.table is not None:
        raise InputError("--ask is for a relation or a function, not for a table's column")
    return interview(task, options, given["oracle"], given.get("questions", QUESTIONS), new_run, forward)


def may_be_regression(task: Task, learner: str, given: Mapping[str, Any]) -> bool:
    """Whether a relation may hold noisy numbers, though the user has not said so."""
    is_open = "loss" in LEARNERS[learner].honours and not given.keys() & {
        "loss",
        "oracle",
        "revise",
        *NOT_FOR_NUMBERS,
    }
    return is_open and ends_with_amount(task)


def _exact_or_near(task: Task, learner: str, options: Options, run: Run) -> Program:
    """A program that computes the last argument, if the search finds one, or else rules that come near it."""
    near = replace(options, loss="squared")
    if learner != "foil":
        return _program(task, learner, near, run)
    with share_of_time(run, 0.7):
        exact = _program(task, learner, options, run)
    if exact and not run.over:
        scores = score(replace(exact, text=emit(exact, task.background)), task, function=True, mistakes=0)
        if (scores.accuracy or 0) > _MOSTLY_RIGHT and 2 * len(exact.own) < len(task.pos):
            return exact
    regression = _program(task, learner, near, run)
    return regression if any(clause.body for clause in regression.clauses) else exact


def _program(task: Task, learner: str, options: Options, run: Run) -> Program:
    program: Program = import_module(module_for(learner, task, options)).learn(task, options, run)
    return program


def module_for(learner: str, task: Task, options: Options) -> str:
    if options.loss:
        return f"ilp.learners.regression.{'rules' if learner == 'foil' else 'sums'}"
    if learner == "foil" and task.kind is Kind.CLASSES:
        return "ilp.learners.rule_list.learner"
    return "ilp.learners.greedy.learner" if options.search == "greedy" else LEARNERS[learner].module


def _why_stopped(run: Run, found: bool) -> Iterator[str]:
    outcome = ": this is the best theory so far." if found else " before it found a rule."
    if run.interrupted:
        yield f"The search was interrupted{outcome}"
    elif time.monotonic() >= run.deadline:
        yield NextStep(f"The search reached its time limit{outcome} A longer --time-limit may do better.")


def _warning(engine: Engine) -> Iterator[str]:
    if troubles := engine.troubles():
        listed = "; ".join(f"{predicate} {trouble}" for predicate, trouble in sorted(troubles.items()))
        warning = f"Warning: in the background, {listed}. No unfinished call was taken as true or false."
        yield "\n".join([warning, *map(str, engine.exceptions())])


@contextmanager
def _stoppable(task: Task, run: Run) -> Iterator[None]:
    """Prolog gives up when `run` is over. One Ctrl-C ends the run; a second raises KeyboardInterrupt."""

    def interrupt(*_: object) -> None:
        run.interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if ours:
        signal.signal(signal.SIGINT, interrupt)
    try:
        with task.background.engine.until(lambda: run.over):
            yield
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
