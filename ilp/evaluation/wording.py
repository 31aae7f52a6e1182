"""How counts read, in the comments of the rules and in the summary."""

from collections.abc import Iterator

from ilp.phrases import quantity
from ilp.program.emit import call_pattern
from ilp.program.estimate import Estimate
from ilp.program.program import Counts
from ilp.program.regression import ErrorEstimate
from ilp.program.theory import Theory

BEFORE_A_RULE = " before it found a rule."


def points(theory: Theory) -> str:
    total = "number" if theory.regression else "log-odds"
    return f"The points, heaviest first. Each clause that holds adds its last argument to the {total}."


def clause_coverage(theory: Theory, counts: Counts) -> str:
    if theory.regression:
        return f"answers for {quantity(counts.pos, 'example')}"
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
        unseen, method = _validation(estimate)
        yield f"On {unseen}, expect about {estimate.errors}, {method}. The constant gets {estimate.baseline}."
        return
    accuracy, balanced = f"{estimate.accuracy:.2f}", f"{estimate.balanced_accuracy:.2f}"
    baseline = f"The majority baseline gets {estimate.majority:.2f} and {1 / estimate.classes:.2f}."
    if estimate.method == "validation":
        auc = "" if estimate.auc is None else f" AUC should be about {estimate.auc:.2f}."
        unseen, method = _validation(estimate)
        yield (
            f"On {unseen}, expect an accuracy of about {accuracy} and a balanced accuracy of "
            f"{balanced} (give or take {max(0.01, estimate.margin):.2f}), {method}. {baseline}{auc}"
        )
    elif not theory.is_exact and not estimate.is_too_few:
        yield (
            f"On unseen examples, a cautious estimate from the rules' length is an accuracy of {accuracy} "
            f"and a balanced accuracy of {balanced}; `ilp cv` gives a closer one. {baseline}"
        )
    if estimate.is_too_few:
        yield "This fit rests on too few examples to trust: check it on more."


def _validation(estimate: Estimate | ErrorEstimate) -> tuple[str, str]:
    """What the estimate is for, and how it was made."""
    if estimate.is_of_later:
        return "later dates", "by validation on the latest training examples"
    return "unseen examples", "by validation inside the training examples"
