"""The parts of a sentence: what is mentioned, what is stated of it, and what a phrase picks out."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ilp.logic.terms import Var
from ilp.prose.english import ACTIVE_PASTS, Verb, is_person, one, plural
from ilp.prose.entries import Entry, Scale

_HAS = Verb("has")


@dataclass(frozen=True)
class Mention:
    """How a sentence refers to one value."""

    text: str
    possessive: str = ""
    """Such as `its`. Without one, a value of it is `the age of ...`."""
    is_plural: bool = False
    is_constant: bool = False
    needs_brackets: bool = False
    """Inside arithmetic."""
    root: Var | None = None
    """The variable that it is, or that it is a value of."""
    depth: int = 0
    """The phrases that were open when the root was introduced, its own included."""
    path: str = ""
    """What leads from the root to it, such as `ward's name`."""
    owner: Mention | None = None
    cell: tuple[str, str] = ("", "")
    """For a cell of a table: its row, and that row's noun with the column's heading."""
    scale: Scale = ""
    dates_root: bool = False
    """It says when the root came about."""
    moment: str = ""
    """A time as it follows `before`, if that differs from the text: `being assessed`."""
    until: str = ""
    """For the latest or the first of some times, what they all precede."""
    extreme: str = ""
    """`latest` or `first`, if it is that of all the things that precede."""
    counted: Rows | None = None
    """For a count, what it is the number of."""
    mean: Mention | None = None
    """For a sum, what it gives when it is divided by its count."""

    @property
    def as_object(self) -> str:
        return "them" if self.text == "they" else self.text

    @property
    def is_time(self) -> bool:
        return self.scale in ("date", "moment", "days", "time")

    def owning(self, noun: str) -> str:
        return f"{self.possessive} {noun}" if self.possessive else f"the {noun} of {self.as_object}"

    def value(self, entry: Entry) -> Mention:
        """Its value of a predicate that is a noun."""
        text, event = self.owning(entry.name), entry.name.removesuffix(" date")
        is_own_event = self.possessive in ("its", "their") and event.endswith("ed") and " " not in event
        return Mention(
            text,
            possessive=f"{text}'s" if self.possessive and not self.path else "",
            root=self.root,
            depth=self.depth,
            path=f"{self.path}'s {entry.name}" if self.path else entry.name,
            owner=self,
            cell=(entry.kinds[0], entry.heading),
            scale=entry.scale,
            dates_root=entry.dates_row and not self.path,
            moment=f"{self.text if event in ACTIVE_PASTS else 'being'} {event}" if is_own_event else "",
        )


NOBODY = Mention("")


@dataclass(frozen=True)
class Statement:
    subject: Mention
    verb: Verb
    things: Things | None = None
    """What follows the verb, if it says that there are such things."""
    number: str = ""
    """How many of them there are, if not just some."""
    is_negated: bool = False
    multiplies: bool = False
    """It may have several proofs, each of which a count would count."""

    # The same, as it can be said in a phrase about the root of its subject:
    adjective: str = ""
    brief: str = ""
    """After `with`, as in `reason fall`."""
    when: str = ""
    """After the noun, as in `before being assessed`."""
    relative: tuple[Var, str] | None = None
    """In a phrase about its object instead, with that variable: `that it likes`."""

    @classmethod
    def free(cls, text: str, *, multiplies: bool = False) -> Statement:
        """One that has no subject to take out."""
        return cls(NOBODY, Verb("", text), multiplies=multiplies)

    @classmethod
    def of_value(cls, subject: Mention, text: str, *, is_brief: bool) -> Statement:
        """The statement that the subject is what the text says."""
        return cls(
            subject, Verb("is", text), brief=f"{subject.path} {text}" if is_brief and subject.path else ""
        )

    def negated(self) -> Statement:
        if self.subject is NOBODY or self.number:
            return Statement.free(f"it is not true that {self}")
        brief = f"{self.subject.path} not {self.verb.rest}" if self.brief and not self.is_negated else ""
        return Statement(self.subject, self.verb, self.things, is_negated=not self.is_negated, brief=brief)

    def is_about(self, variable: Var) -> bool:
        return self.subject.root == variable or (self.relative is not None and self.relative[0] == variable)

    def predicate(self, *, is_plural: bool) -> str:
        """All but the subject."""
        verb, things = self.verb, self.things
        if things is None:
            return verb.said(is_plural=is_plural, is_negated=self.is_negated)
        number = self.number or ("no" if self.is_negated and verb == _HAS else "")
        if verb == _HAS and things.when:
            verb = Verb("had")
        if number:
            is_one = number.endswith(" 1") or self.is_negated
            return verb.then(f"{number} {things.text(is_plural=not is_one)}").said(is_plural=is_plural)
        verb = verb.then(things.some(is_negated=self.is_negated))
        return verb.said(is_plural=is_plural, is_negated=self.is_negated)

    def __str__(self) -> str:
        if self.subject is NOBODY:
            return self.verb.rest
        return f"{self.subject.text} {self.predicate(is_plural=self.subject.is_plural)}"


@dataclass(frozen=True)
class Things:
    """Those of which all the statements hold, such as `visits with reason fall before being assessed`."""

    variable: Var
    noun: str
    statements: tuple[Statement, ...] = ()
    within: str = ""
    """What they belong to, if that is picked out too."""

    @property
    def when(self) -> str:
        return " and ".join(each.when for each in self.statements if self._is_own(each) and each.when)

    def untimed(self) -> Things:
        return replace(self, statements=tuple(each for each in self.statements if not each.when))

    def some(self, *, is_negated: bool = False) -> str:
        """The phrase for one of them, or after `not` for any."""
        if self.noun not in ("", "person") or (self.noun and not self.statements):
            text = self.text(is_plural=False)
            return f"any {text}" if is_negated else one(text)
        if len(self.statements) == 1 and self._is_own(only := self.statements[0]) and not only.subject.path:
            said = only.predicate(is_plural=False)
            if said.startswith(("is a ", "is an ", "is the ")) and not is_negated:
                return said.removeprefix("is ")  # not `someone who is a parent of`
        pronoun = ("any" if is_negated else "some") + ("one" if self.noun else "thing")
        return " ".join([pronoun, *self._after_noun(self.statements, is_plural=False)])

    def text(self, *, is_plural: bool) -> str:
        """The phrase without an article."""
        noun = self.noun or "thing"
        before = [each for each in self.statements if self._is_own(each) and each.adjective]
        after = self._after_noun(
            [each for each in self.statements if each not in before], is_plural=is_plural
        )
        return " ".join([*(each.adjective for each in before), plural(noun) if is_plural else noun, *after])

    def _is_own(self, statement: Statement) -> bool:
        return statement.subject.root == self.variable

    def _after_noun(
        self, statements: tuple[Statement, ...] | list[Statement], *, is_plural: bool
    ) -> list[str]:
        briefs = [each.brief for each in statements if self._is_own(each) and each.brief]
        longer = [each for each in statements if not (self._is_own(each) and (each.brief or each.when))]
        # A phrase inside comes last, or else in brackets, so that it stays clear what each clause is about.
        longer.sort(key=lambda each: each.things is not None)
        clauses = [self._clause(each, is_plural) for each in longer]
        for place, each in enumerate(longer[:-1]):
            if each.things and each.things.statements:
                clauses[place] = f"({clauses[place]})"
        if all(each.startswith("that is ") and " not " not in each for each in clauses):
            clauses[1:] = [each.removeprefix("that is ") for each in clauses[1:]]
        parts = (
            f"with {' and '.join(briefs)}" if briefs else "",
            self.when,
            " and ".join(clauses),
            self.within,
        )
        return [part for part in parts if part]

    def _clause(self, statement: Statement, is_plural: bool) -> str:
        if not self._is_own(statement):
            assert statement.relative
            return statement.relative[1]
        if statement.subject.path:
            return f"whose {statement.subject.path} {statement.predicate(is_plural=False)}"
        return f"{'who' if is_person(self.noun) else 'that'} {statement.predicate(is_plural=is_plural)}"


@dataclass(frozen=True)
class Rows:
    """What an aggregate ranges over: the `things` that its `owner` has, or likes, or the like."""

    owner: Mention
    verb: Verb
    things: Things

    @classmethod
    def of(cls, statement: Statement) -> Rows | None:
        """The things of which there is one for each proof of the statement, if there are such."""
        things = statement.things
        if things is None or statement.is_negated or statement.number:
            return None
        inner = [each for each in things.statements if each.multiplies]
        if not inner:
            return cls(statement.subject, statement.verb, things)
        further = cls.of(inner[0])
        if (
            len(inner) > 1
            or further is None
            or further.verb != _HAS
            or further.things.within
            or further.owner.path
        ):
            return None
        outer = replace(things, statements=tuple(each for each in things.statements if each is not inner[0]))
        if further.things.when == outer.when:
            further = replace(further, things=further.things.untimed())
        within = f"in {cls(statement.subject, statement.verb, outer).text()}"
        return cls(NOBODY, _HAS, replace(further.things, within=within))

    def is_among(self, others: Rows) -> bool:
        """Whether the others are all the things of its kind and time."""
        own, theirs = self.things, others.things
        are_alike = (self.owner, own.noun, own.when, own.within) == (
            others.owner,
            theirs.noun,
            theirs.when,
            theirs.within,
        )
        return are_alike and not theirs.untimed().statements

    def text(self, adjective: str = "", *, is_plural: bool = True) -> str:
        things = f"{adjective} {self.things.text(is_plural=is_plural)}".strip()
        if self.owner is NOBODY:
            return f"the {things}"
        if self.verb == _HAS:
            return self.owner.owning(things)
        return f"the {things} that {self.owner.text} {self.verb.said(is_plural=self.owner.is_plural)}"
