"""Older rules files.

Format 1 said in comments what later ones say in a `declaration`. Formats 1 and 2 did not mark where a copy of
the background begins and ends.
"""

import re
from collections.abc import Callable, Sequence

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Term
from ilp.program.checksums import checksum
from ilp.program.declaration import properties_of
from ilp.program.program import SCORE_PREFIX

_STANDALONE = "standalone"
_HEADING = re.compile(r"^% Rules for (?:(.+)/(\d+)|a graph's missing facts), learned by ilp", re.MULTILINE)
_RENAMED = re.compile(r"^% (.+)/\d+ is built in and cannot be redefined", re.MULTILINE)
_COUNTS = re.compile(
    r"^% (?:covers ([\d,]+) positives?, ([\d,]+)|answers .* for ([\d,]+) \w+ rightly, ([\d,]+)|only lists)",
    re.MULTILINE,
)


def span_of_unmarked_copy(start: int, declaration: Struct) -> tuple[int, int] | None:
    """All the text before the first declaration, which begins at `start`, if that says that it is a copy."""
    return (0, start) if _STANDALONE in properties_of(declaration) else None


def declaration_in_comments(
    text: str, parse: Callable[[str], Sequence[Clause]], read_term: Callable[[str], Term]
) -> tuple[int, Struct] | None:
    """Where the rules begin, and the declaration that they would have now. None if they have no heading."""
    heading = _HEADING.search(text)
    if heading is None:
        return None
    rules = text[heading.start() :]
    clauses = parse("\n" * text.count("\n", 0, heading.start()) + rules)
    properties: list[Term] = []
    if re.search(r"^(?!:- encoding)[^%\s]", text[: heading.start()], re.MULTILINE):
        properties.append(_STANDALONE)
    if heading[1] is None:
        heads = (clause.head.predicate for clause in clauses if clause.head.name.startswith(SCORE_PREFIX))
        targets = tuple(Struct("/", tuple(head)) for head in dict.fromkeys(heads))
        return heading.start(), Struct("learned", (targets, (*properties, Struct("kind", ("graph",)))))
    name, arity = read_term(heading[1]), int(heading[2])
    if "\n% They classify " in rules:
        properties.append(Struct("kind", ("classes",)))
    elif "\n% The target was read as a function" in rules:
        properties.append(Struct("kind", ("function",)))
    if renamed := _RENAMED.search(rules):
        properties.append(Struct("learned_for", (Struct("/", (renamed[1], arity)),)))
    own = [clause for clause in clauses if clause.head.predicate == (name, arity)]
    counts = [
        [int(number.replace(",", "")) for number in found if number] for found in _COUNTS.findall(rules)
    ]
    if len(counts) == len(own):
        pairs = ((checksum(clause), pair) for clause, pair in zip(own, counts, strict=True) if pair)
        entries = tuple(Struct("=", (key, Struct("/", (pair[0], sum(pair))))) for key, pair in pairs)
        properties.append(Struct("covers", (entries,)))
    return heading.start(), Struct("learned", ((Struct("/", (name, arity)),), tuple(properties)))


def earlier_helpers(helpers: str) -> str:
    """The clauses that add up a graph's points, as format 2 had them. They give the same answers."""
    return helpers.replace(", current_prolog_flag(iso, false)", "")
