"""One Prolog file: the background, the examples as `pos/1` and `neg/1`, and any bias as facts."""

import re
from dataclasses import fields

from ilp.formats.writers.export import Export
from ilp.task.bias import Bias, Limits
from ilp.task.declarations import format_language


def write(export: Export) -> dict[str, str]:
    task = export.task
    parts = [export.background(), export.facts(task.pos, "pos")]
    if task.neg is not None or _world_is_declared(export):
        parts.append(export.facts(export.negatives(), "neg"))
    if task.bias != Bias():
        # As facts they load in plain swipl too.
        parts.append(":- op(500, fy, [#, ?]).\n" + re.sub("(?m)^:- ", "", format_language(export.language)))
    export.lacks("a Prolog task", thresholds=True, limits=[field.name for field in fields(Limits)])
    return {"": "\n".join(parts)}


def _world_is_declared(export: Export) -> bool:
    """Whether it is closed over other constants than a reader would find in the facts."""
    language = export.language
    return bool(export.task.bias.domains) and any(
        len(domain) != len(language.values[str(name)])
        for name, domain in zip(language.head.types, export.world.domains, strict=True)
    )
