"""The language that clauses are drawn from: as far as the user declared it, and completed."""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Term

Marker = Literal["+", "-", "#", "?"]
"""Bound; new or bound; a constant; any of these (no direction was declared)."""


@dataclass(frozen=True)
class Mode:
    """One way to call a predicate. A type of None is still to be inferred."""

    name: str
    markers: tuple[Marker, ...]
    types: tuple[str | None, ...]
    recall: int | None = None
    meaning: Clause | None = None
    """For a mode with terms or a negation inside: it is flat here, and this clause gives the real goal."""

    @cached_property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.markers))

    @cached_property
    def inputs(self) -> tuple[int, ...]:
        return self.places("+")

    @property
    def calls(self) -> frozenset[Predicate]:
        """What its literals call, once they are written out."""
        return self.meaning.calls if self.meaning else frozenset({self.predicate})

    @cached_property
    def outputs(self) -> tuple[int, ...]:
        return self.places("-")

    def places(self, markers: str) -> tuple[int, ...]:
        return tuple(place for place, marker in enumerate(self.markers) if marker in markers)

    def with_inputs(self, places: Collection[int]) -> "Mode":
        """With those places bound, and the others but for constants as outputs."""
        markers: list[Marker] = [
            "+" if place in places else "#" if marker == "#" else "-"
            for place, marker in enumerate(self.markers)
        ]
        return replace(self, markers=tuple(markers))


@dataclass(frozen=True)
class Limits:
    """Bounds on a theory. None leaves one to the learner."""

    max_body: int | None = None
    max_vars: int | None = None
    max_clauses: int | None = None
    max_depth: int | None = None
    """Literals between a variable and the head."""
    min_precision: float | None = None
    min_positives: int | None = None
    max_negatives: int | None = None
    """That one clause may cover."""

    def broken(self, **measures: float) -> list[str]:
        """The names of the measures that are beyond the limit of the same name."""
        return [
            name
            for name, value in measures.items()
            if (limit := getattr(self, name)) is not None
            if (value > limit if name.startswith("max") else value < limit)
        ]


@dataclass(frozen=True)
class Bias:
    """What the input declares. Every part is optional."""

    head: Mode | None = None
    modes: tuple[Mode, ...] = ()
    predicates: frozenset[Predicate] | None = None
    """The only predicates that bodies may call."""
    excluded: frozenset[Predicate] = frozenset()
    strict: bool = False
    """The modes are the whole language, as in Aleph and Popper: rules have no pattern, constant, comparison
    or negation that the bias does not offer, and they compute the head's outputs."""
    recursion: bool | None = None
    negation: bool | None = None
    invention: bool | None = None
    names_constants: bool = True
    """False rules out every constant, thresholds included."""
    has_constraints: bool = False
    """The background has Aleph's `prune/1` or `false :- ...`, which refuse clauses."""
    limits: Limits = Limits()
    constants: Mapping[str, tuple[Term, ...] | None] | None = None
    """By type, the only constants that rules may name (None: any of that type)."""
    constants_by_mode: bool = False
    """Aleph's reading: a predicate that has modes takes constants only at `#`."""
    numeric: frozenset[str] | None = None
    """The only types that take thresholds and comparisons."""
    keys: frozenset[str] = frozenset()
    """Types that name an example: never a constant, never a second variable."""
    identifiers: frozenset[str] = frozenset()
    """Types that name things, even with numbers: never a constant, never a threshold."""
    orders: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)
    """By type, constants from smallest up; recursion must descend."""
    domains: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)
    """By type, its declared constants, over which the world is closed."""
    lazy: frozenset[Predicate] = frozenset()
    """As in Aleph, these work out their `#` constants when each input is `[Positives, Negatives]`."""
    partial: frozenset[Predicate] = frozenset()
    """Tables known to be cut off at the edge of the world, so never negated."""

    @property
    def is_open(self) -> bool:
        """Whether rules may have aggregates and formulas, which no declaration offers."""
        return not self.strict and self.names_constants

    def admits(self, calls: Set[Predicate]) -> bool:
        """Whether `--use`, `--exclude` and the declarations let a body call these."""
        return self.excluded.isdisjoint(calls) and (self.predicates is None or calls <= self.predicates)


@dataclass(frozen=True)
class Language:
    """A complete bias, from `infer_language`. Every type is named and every mode is safe to call.

    A variable may fill any argument of its type. A table of facts with no declared direction has
    one mode of all `?`; a predicate with rules has a mode for each binding pattern that works.
    """

    head: Mode
    """`-` marks the outputs of a target that is a function of its other arguments."""
    modes: tuple[Mode, ...]
    """For the body. The target is not among them."""
    recursion: bool
    negation: bool
    limits: Limits
    constants: Mapping[str, tuple[Term, ...] | None]
    """The types whose variables may be equated with a constant, and with which (None: any)."""
    numeric: frozenset[str]
    keys: frozenset[str]
    orders: Mapping[str, tuple[Term, ...]]
    partial: frozenset[Predicate]
    views: tuple[Mode, ...] = ()
    """Hidden predicates that take a term apart or read one attribute, for the learners that want them."""
    subject: int = 0
    """The place in the head of what the examples are about."""
    declared: Bias = field(default=Bias(), compare=False, repr=False)
    """The part that is no guess. Its modes include an open one for each other predicate on offer."""
    unlinked: tuple[Mode, ...] = field(default=(), compare=False, repr=False)
    """The modes that were left out because no chain of inferred types leads to them."""
    open_types: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The types for which `constants` and `numeric` are guesses, unless `declared` has them."""
    values: Mapping[str, Ids] = field(default_factory=dict, compare=False, repr=False)
    """By type, the sorted ids that it holds in the tables and the examples."""

    @property
    def subject_type(self) -> str | None:
        return self.head.types[self.subject]

    def with_views(self) -> "Language":
        """The language with its views among the modes. A table that they split is then against the guess."""
        split = {predicate for view in self.views for predicate in view.calls}
        whole = tuple(mode for mode in self.modes if mode.predicate in split)
        modes = (*(mode for mode in self.modes if mode not in whole), *self.views)
        return replace(self, modes=modes, unlinked=(*self.unlinked, *whole))

    def may_name(self, kind: str) -> bool:
        """Whether any search may put a constant of this type in a rule, be it against the guess."""
        return kind in self.constants or (self.declared.constants is None and kind in self.open_types)

    def may_compare(self, kind: str) -> bool:
        return kind in self.numeric or (self.declared.numeric is None and kind in self.open_types)
