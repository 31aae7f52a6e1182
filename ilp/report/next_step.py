"""The step most likely to help inexact rules, where no note of the run proposes one."""

from ilp.evaluation.confusion import ClassMatrix
from ilp.objective.score import NEARLY_EXACT
from ilp.program.estimate import Estimate
from ilp.program.scorecard import points_predicate
from ilp.program.theory import Theory
from ilp.task.task import Task

NEGLECTED = 0.5
"""A class is neglected if its recall is below this share of the best class's."""

_MORE_BACKGROUND = (
    "Add background that tells the examples apart. If you expected a certain rule, `ilp why-not` says why it "
    "was not learned."
)


def usual_step(task: Task, theory: Theory, matrix: ClassMatrix | None) -> str | None:
    """What to try next, or None if the rules are exact. `matrix` is a classifier's, on its training rows."""
    if theory.is_exact:
        return None
    if not theory:
        return _MORE_BACKGROUND
    if theory.estimate and isinstance(theory.estimate, Estimate) and theory.estimate.is_too_few:
        return "Add examples, since these are too few to tell a rule from chance."
    if theory.regression or task.kind.is_of_rows:
        return _for_prediction(theory, matrix)
    missed = theory.examples.pos - theory.covered.pos
    if theory.covered.stuck:
        return "Mend the background where goals throw or loop; `ilp explain` shows the place."
    if theory.computed and theory.computed.is_demanded and not missed and not theory.covered.neg:
        return "Add the wrong outputs that `ilp predict` lists as negative examples."
    if task.neg is None and theory.reading != "function" and theory.covered.neg > missed:
        return "Add negative examples, and any missing positives. `ilp predict` lists the tuples in doubt."
    if missed + theory.covered.neg <= max(1, NEARLY_EXACT * (theory.examples.pos + len(task.neg or ()))):
        return "Check the labels of the few examples that the rules get wrong; `ilp test` lists them."
    if isinstance(theory.estimate, Estimate) and theory.estimate.method == "validation":
        return _for_prediction(theory, matrix)
    return _MORE_BACKGROUND


def _for_prediction(theory: Theory, matrix: ClassMatrix | None) -> str:
    if matrix:
        classes = {name: each for name, each in matrix.by_class().items() if each["rows"]}
        rarest, commonest = (choose(classes, key=lambda name: classes[name]["rows"]) for choose in (min, max))
        if classes[rarest]["recall"] < NEGLECTED * classes[commonest]["recall"]:
            return f"Add --balanced if class {rarest} matters as much as the others."
    if points_predicate(theory):
        return "Add columns, tables or background that bear on the target."
    return "Try --learner boost, which is usually more accurate on noisy data, but longer to read."
