"""How counts read, in the comments of the rules and in the summary."""

from ilp.phrases import quantity
from ilp.program.program import Counts
from ilp.program.theory import Theory
from ilp.task.kind import Kind

BEFORE_A_RULE = " before it found a rule."


def clause_coverage(theory: Theory, counts: Counts) -> str:
    if theory.reading == "function":
        return f"answers first for {quantity(counts.pos, 'example')} rightly, {counts.neg:,} wrongly"
    kind = "unlabelled tuple" if theory.reading == "positives only" else "negative"
    others = quantity(counts.neg, f"sampled {kind}" if theory.sampled_from else kind)
    stuck = f"; alone, it throws or hits a limit on {counts.stuck:,} more" if counts.stuck else ""
    return f"covers {quantity(counts.pos, 'positive')}, {others}{stuck}"


def coverage(theory: Theory) -> list[str]:
    """Sentences on what the whole theory proves, and on what was counted as negative."""
    examples, covered, reading = theory.examples, theory.covered, theory.reading
    right = f"{covered.pos:,} of"
    if theory.kind is Kind.CLASSES:
        lines = [f"They classify {right} {quantity(examples.pos, 'training row')} correctly."]
    elif reading == "function":
        lines = [
            f"Their first answer is right for {right} {quantity(examples.pos, 'example')}"
            f" and wrong for {covered.neg:,}.",
            "The target was read as a function: any other output for an example's input is wrong.",
        ]
    else:
        kind = "unlabelled tuple" if reading == "positives only" else "negative"
        others = quantity(examples.neg, f"sampled {kind}" if theory.sampled_from else kind)
        lines = [f"They prove {right} {quantity(examples.pos, 'positive')} and {covered.neg:,} of {others}."]
    if reading in _READINGS and theory.kind is not Kind.CLASSES:
        lines.append(_READINGS[reading])
    if theory.sampled_from:
        lines.append(f"The sample is random, from {theory.sampled_from:,} tuples in all.")
    if covered.stuck:
        lines.append(f"{quantity(covered.stuck, 'goal')} threw or hit a limit, and counted as not proved.")
    return lines


_READINGS = {
    "closed world": "Closed world: every other tuple over the arguments' types was taken as negative.",
    "positives only": "Positives only: the best rules found prove other tuples too, which were taken as "
    "unlabelled. If the positives are complete, use --closed-world.",
}
