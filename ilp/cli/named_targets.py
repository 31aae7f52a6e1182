"""The kind of one or several named targets: relations, functions, or a table's column."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ilp.cli.arguments import learning_keywords
from ilp.cli.examining import as_json, loaded, one_target, sources_of
from ilp.cli.jobs import job_keywords
from ilp.cli.kinds import Learned, Output, Scores
from ilp.cli.output import check_output, input_files, outputs_of
from ilp.cli.reporting import check_report, write_report
from ilp.errors import InputError
from ilp.phrases import flag
from ilp.task.task import Task

if TYPE_CHECKING:
    from ilp.explanation.proofs import Explanation
    from ilp.formats.sources import Sources
    from ilp.report.progress import Console


def learn(args: argparse.Namespace, console: Console, stack: ExitStack) -> Learned:
    from ilp.api.keywords import drawing_for
    from ilp.formats import load_drawn

    drawing = drawing_for(learning_keywords(args) | {"revise": args.revise})
    tasks = load_drawn(args.inputs, args.targets, drawing, args.time_limit)
    for task in tasks:
        stack.enter_context(task.background)
    _check_outputs_for(args, tasks)
    # Reading the input counts against the limit, but never leaves the search with nothing.
    time_left = max(args.time_limit - (time.monotonic() - args.started), args.time_limit / 2)
    keywords = learning_keywords(args) | job_keywords(args) | {"time_limit": time_left}
    keywords |= {
        "trace": args.trace or bool(args.report),
        "standalone": args.standalone,
        "revise": args.revise,
    }
    return _ask(args, tasks, keywords) if args.ask else _learn(tasks, listener=console, **keywords)


def _ask(args: argparse.Namespace, tasks: Sequence[Task], keywords: dict[str, Any]) -> Learned:
    from ilp.cli.questioning import AnswerFile, Questioner, without_asking

    file = AnswerFile(tasks[0], args.answers, outputs_of(args))
    with closing(Questioner(tasks[0], file, args.trace)) as user:
        learned = _learn(tasks, listener=user.listen, oracle=user.ask, questions=args.questions, **keywords)
    args.arguments = without_asking(args.arguments, file.path)
    if file.path:
        learned.summary.append(f"The answers are in {file.path}: give it as a further input next time.")
    return learned


def _check_outputs_for(args: argparse.Namespace, tasks: Sequence[Task]) -> None:
    """Only loading shows every file that is read, and how many targets there are."""
    for path in filter(Path.is_file, outputs_of(args)):
        check_output(path, input_files(args.inputs, args.targets, tasks))
    if (args.report or args.tree) and len(tasks) > 1:
        raise InputError(
            f"a {'report' if args.report else 'tree'} is about one target: choose it with --target"
        )


def _learn(tasks: Sequence[Task], *, jobs: int, scheduler: str | None, **keywords: Any) -> Learned:
    from ilp.api.learning import learn
    from ilp.api.several import learn_each, learn_several
    from ilp.report.summary import summary_lines

    if len(tasks) == 1:
        if scheduler is None and jobs >= 1:
            theory = learn(tasks[0], **keywords)
        else:
            [theory] = learn_each(tasks, jobs=jobs, scheduler=scheduler, **keywords)
        return Learned(str(theory) if theory else "", list(summary_lines(tasks[0], theory)), tasks, theory)
    program = learn_several(tasks, jobs=jobs, scheduler=scheduler, **keywords)
    summaries = (summary_lines(t, program.theories[t.target]) for t in tasks if t.target in program.theories)
    summary = [*(line for lines in summaries for line in (*lines, "")), *program.notes]
    return Learned(str(program), summary, tasks)


def test(args: argparse.Namespace) -> Scores:
    from ilp.evaluation import scoring

    _refuse(args, "min_confidence", "jobs")
    check_report(args.report, [args.rules, *args.inputs])
    mistakes = (1000 if args.json else 10) if args.mistakes is None else args.mistakes
    with loaded(args, need_examples=True, may_leave_rows=True) as task:
        assert isinstance(task, Task)
        result = scoring.test(args.rules, task, function=args.function, mistakes=mistakes, seed=args.seed)
        if args.report:
            write_report(args, args.rules, task, scores=result)
    return result


def predict(args: argparse.Namespace) -> Output:
    _refuse(args, "min_confidence", "top")
    sources = sources_of(args)
    if (
        sources.format in ("tables", "database")
        and args.goal is None
        and (table := _predicted_table(args, sources))
    ):
        return Output(table, [])
    if args.probabilities:
        raise InputError("--probabilities is for the rows of a table")
    from ilp.evaluation.predict import predict

    with loaded(args, need_examples=False) as source:
        check_output(args.output, (source.background if isinstance(source, Task) else source).loaded_files())
        found = predict(args.rules, source, args.goal)
    return Output(as_json(found.as_dict()) if args.json else str(found), list(found.notes))


def _predicted_table(args: argparse.Namespace, sources: Sources) -> Iterator[str] | None:
    """As CSV in pieces, or None if the rules classify no table."""
    from ilp.evaluation.opening import open_tables
    from ilp.evaluation.predicted_table import as_csv
    from ilp.evaluation.streaming import predictions
    from ilp.formats.tables.large.previews import in_part
    from ilp.program.reading import read_for_tables

    program = read_for_tables(args.rules)
    opened = partial(open_tables, program, target=one_target(args), only_named=True)
    database = opened(in_part(sources))
    if database is None:
        return None
    if args.json:
        raise InputError("--json is for derived facts; a table's predictions are printed as CSV")
    batches = predictions(program, database, partial(opened, sources), probabilities=args.probabilities)
    return (as_csv([*own, *new], with_header=not number) for number, (own, new) in enumerate(batches))


def explain(args: argparse.Namespace) -> Explanation:
    from ilp.explanation import proofs

    with loaded(args, need_examples=False) as source:
        return proofs.explain(args.rules, source, args.goal)


def _refuse(args: argparse.Namespace, *options: str) -> None:
    if given := [option for option in options if getattr(args, option) is not None]:
        raise InputError(f"{flag(given[0])} is for the rules of `ilp learn --target all`")
