"""How counts read, in the comments of the rules and in the summary."""

from collections.abc import Iterator

from ilp.phrases import quantity
from ilp.program.emit import call_pattern
from ilp.program.estimate import Estimate
from ilp.program.program import Counts
from ilp.program.regression import ErrorEstimate
from ilp.program.theory import Theory
from ilp.task.kind import Kind


def clause_coverage(theory: Theory, counts: Counts) -> str:
    if theory.regression:
        return f"answers for {quantity(counts.pos, 'example')}"
    if theory.kind is Kind.CLASSES:
        return f"classifies {quantity(counts.pos, 'row')} rightly, {counts.neg:,} wrongly"
    if theory.reading == "function":
        return f"answers first for {quantity(counts.pos, 'example')} rightly, {counts.neg:,} wrongly"
    others = negatives_counted(theory, counts.neg)
    stuck = f"; alone, it throws or hits a limit on {counts.stuck:,} more" if counts.stuck else ""
    return f"covers {quantity(counts.pos, 'positive')}, {others}{stuck}"


def negatives_counted(theory: Theory, count: int) -> str:
    kind = "unlabelled tuple" if theory.reading == "positives only" else "negative"
    return quantity(count, f"sampled {kind}" if theory.sampled_from else kind)


def direction(theory: Theory) -> Iterator[str]:
    """A sentence on the arguments that the rules compute, or fail to."""
    if (computed := theory.computed) is None:
        return
    target = theory.target
    mode = call_pattern(target, ["-" if place in theory.outputs else "+" for place in range(target.arity)])
    places = " and ".join(str(place + 1) for place in theory.outputs)
    arguments = f"argument{'s' * (len(theory.outputs) > 1)} {places}"
    if computed.right == computed.inputs:
        yield f"They compute {arguments}, as in {mode}."
    else:
        inputs = f"{computed.right:,} of {quantity(computed.inputs, 'input')}"
        yield f"Called as {mode}, they give the right output and no other for only {inputs}."


def outlook(theory: Theory) -> Iterator[str]:
    """Sentences on unseen examples. For exact rules a bound from their length says too little to be shown."""
    estimate = theory.estimate
    if estimate is None or not theory:
        return
    if isinstance(estimate, ErrorEstimate):
        yield f"{_validation(estimate)} gives {estimate.errors}. The constant gets {estimate.baseline}."
        return
    accuracy = f"accuracy {estimate.accuracy:.2f} (the majority baseline gets {estimate.majority:.2f})"
    balanced = f"balanced accuracy {estimate.balanced_accuracy:.2f}"
    if estimate.method == "validation":
        auc = "" if estimate.auc is None else f", AUC {estimate.auc:.2f}"
        margin = f"give or take {max(0.01, estimate.margin):.2f}"
        yield f"{_validation(estimate)} gives {accuracy}, {balanced} ({margin}){auc}."
    elif not theory.is_exact and not estimate.is_too_few:
        yield f"On unseen examples, a cautious estimate is {accuracy} and {balanced}. `ilp cv` is closer."
    if estimate.is_too_few:
        yield "This fit rests on too few examples to trust: check it on more."


def _validation(estimate: Estimate | ErrorEstimate) -> str:
    return f"On {'later dates' if estimate.is_of_later else 'unseen examples'}, validation"
