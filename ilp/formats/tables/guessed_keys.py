"""Keys that nothing declares. A guess needs names or distinctive values: small integers overlap by chance."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import combinations, permutations

import numpy as np

from ilp.formats.names import ALWAYS_ID, fold, is_reference, mentions, words_of
from ilp.formats.tables.columns import FEW_ROWS, Sheet, id_columns, is_unique
from ilp.formats.tables.large.throughout import number_span, share_held, stay_unique, value_count
from ilp.logic.rows import distinct_rows
from ilp.logic.terms import Term
from ilp.task.database import Reference
from ilp.task.joins import join_keys
from ilp.task.table import Column

_ID_WORDS = frozenset({"id", "key", "code", "no", "nr", "num", "number", "fk", "pk", "ref"})
_GENERIC = _ID_WORDS | {"name", "index", "row", "title", "type", "value"}
_QUANTITIES = frozenset({"n", "num", "count", "max", "min", "is", "has"})
_ROW_WORDS = frozenset(
    {"row", "record", "rec", "entry", "line", "item", "event", "log", "seq", "serial", "sl"}
)
_OWN_KIND = re.compile(r"parent|manager|mgr|boss|supervisor|reports to|referred by|referrer|mother|father")
_NAMED_SHARE, _UNNAMED_SHARE = 0.5, 0.8
"""Of a column's different values, those that the parent must have. Real tables lack some parents."""
_SAMPLED = 1_000
_SPARSE = 100
"""Integers are distinctive if at most one in so many of their range is used."""
_MOST_SHARED, _WIDEST_KEY = 8, 3


class _Sign(IntEnum):
    VALUES = 1
    ROLE = 2
    SAME_NAME = 3
    TABLE_NAME = 4


def guessed_key(sheet: Sheet, label: str | None) -> str | None:
    """A unique column that is called `id` or after its table, or else one that only tells rows apart."""
    unique = [column for column in sheet.columns if column.name != label and is_unique(column)]
    named = (c for c in unique if ALWAYS_ID.fullmatch(c.name) or _is_own_id(c.name, sheet.name))
    ids = {column.name for column in id_columns(sheet.columns)}
    first = [column for column in unique if column is sheet.columns[0] and _holds_words(column)]
    index = [column for column in unique if list(sheet.index) == [column.name]]
    return next((c.name for c in (*index, *named, *first, *(c for c in unique if c.name in ids))), None)


def guessed_references(
    sheets: Sequence[Sheet], keys: Mapping[str, tuple[str, ...]], declared: Collection[Reference]
) -> Iterator[Reference]:
    found = list(declared)
    settled = {(each.child, name) for each in declared for name in each.columns}
    targets = [(sheet, column) for sheet in sheets for column in sheet.columns if _could_be_key(column)]
    singles = (
        _likeliest(child, column, targets, keys)
        for child in sheets
        for column in child.columns
        if (child.name, column.name) not in settled and _could_join(column)
    )
    for reference in singles:
        if reference and reference.reversed() not in found:
            found.append(reference)
            yield reference
    for child, parent in permutations(sheets, 2):
        are_joined = any({each.child, each.parent} == {child.name, parent.name} for each in found)
        if (
            not are_joined
            and len(keys.get(parent.name, ())) != 1
            and (reference := _composite(child, parent))
        ):
            found.append(reference)
            yield reference


def _likeliest(
    child: Sheet, column: Column, targets: Sequence[tuple[Sheet, Column]], keys: Mapping[str, tuple[str, ...]]
) -> Reference | None:
    if _is_own_id(column.name, child.name) and child.view is None and is_unique(column):
        return None
    sample, ranked = _sampled(column), []
    for parent, target in targets:
        is_key = keys.get(parent.name) == (target.name,)
        sign = _sign(child, column, parent, target, is_key) if target is not column else None
        is_own_key = keys.get(child.name) == (column.name,)
        if sign and not _is_coincidence(child, column, parent, target, sign, is_own_key):
            share = share_held(sample, parent, target)
            is_enough = share >= (_UNNAMED_SHARE if sign is _Sign.VALUES else _NAMED_SHARE)
            if is_enough and stay_unique(parent, [target]):
                is_alike = is_key or fold(target.name) == fold(column.name)
                is_named = _is_own_id(target.name, parent.name)
                rank = (
                    sign,
                    parent.view is None,
                    is_named,
                    round(share, 1),
                    is_alike,
                    value_count(parent, target),
                )
                ranked.append((rank, Reference(child.name, (column.name,), parent.name, (target.name,))))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _sampled(column: Column) -> set[Term]:
    return set(column.values[:: len(column.values) // _SAMPLED + 1])


def _sign(child: Sheet, column: Column, parent: Sheet, target: Column, is_key: bool) -> _Sign | None:
    """What suggests that `column` refers to `target`, beyond their having values in common."""
    words, target_words = words_of(column.name), words_of(target.name)
    leads = is_key or target is parent.columns[0]
    is_id = leads or is_reference(target.name) or not _ID_WORDS.isdisjoint(target_words)
    names_it = _names_table(words, parent.name, target_words, is_sure=_holds_words(column))
    if parent is child:
        is_own_kind = (names_it and len(words) > 1) or _OWN_KIND.fullmatch(" ".join(_stem(words)))
        if is_key and is_own_kind:
            return _Sign.SAME_NAME
    elif names_it:
        is_count = words == words_of(parent.name) and words[-1].endswith("s") and column.numeric
        if (is_id or _holds_words(target)) and not is_count:
            return _Sign.TABLE_NAME
    elif _unprefixed(words) == _unprefixed(target_words):
        is_generic = set(words) <= _GENERIC or bool(ALWAYS_ID.fullmatch(column.name))
        selects_it = child.view is not None and mentions(child.view, parent.name)
        if is_id and (selects_it or not is_generic):
            return _Sign.SAME_NAME
    if is_id and _has_role(words, target_words) and (parent is not child or is_key):
        return _Sign.ROLE
    is_surely_unique = leads or len(target.values) >= FEW_ROWS
    if is_surely_unique and len(column.values) > 1 and _is_distinctive(parent, target):
        return _Sign.VALUES if _is_distinctive(child, column) else None
    return None


def _has_role(words: Sequence[str], target: Sequence[str]) -> bool:
    """Whether a name is a key's with a role beside it, as `home_team_api_id` and `team_api_id_2` are."""
    if set(target) <= _GENERIC or len(words) <= len(target) or words[0] in _QUANTITIES:
        return False
    return words[-len(target) :] == target or (words[: len(target)] == target and target[-1] in _ID_WORDS)


def _is_coincidence(
    child: Sheet, column: Column, parent: Sheet, target: Column, sign: _Sign, is_own_key: bool
) -> bool:
    """Whether two columns share values only because each numbers its own rows, or names its own row."""
    if parent is child:
        in_own_row = column.places_in(target)[column.codes] == target.codes
        return sign is _Sign.VALUES and bool(in_own_row[column.codes >= 0].mean() > _NAMED_SHARE)
    if child.view is not None or not (
        is_own_key and _numbers_rows(child, column) and _numbers_rows(parent, target)
    ):
        return False
    own = {fold(each.name): each for each in child.columns if each is not column and is_reference(each.name)}
    shared = [(own[fold(each.name)], each) for each in parent.columns if fold(each.name) in own]
    if shared:
        row_of = np.append(np.argsort(target.codes), -1)[column.places_in(target)[column.codes]]
        agree = (one.places_in(other)[one.codes] == other.codes[row_of] for one, other in shared)
        return any(each[row_of >= 0].mean() < _UNNAMED_SHARE for each in agree if (row_of >= 0).any())
    if child.rows == parent.rows:
        return False
    is_kind_of_parent = _is_own_id(column.name, words_of(child.name)[-1]) if words_of(child.name) else False
    return is_kind_of_parent or (sign is not _Sign.TABLE_NAME and _is_counter(column.name))


def _numbers_rows(sheet: Sheet, column: Column) -> bool:
    """Whether it counts the rows, from 0 or 1."""
    if not column.numeric or not is_unique(column) or len(column.values) < FEW_ROWS:
        return False
    low, high = number_span(sheet, column)
    return low in (0, 1) and high - low == sheet.rows - 1


def _is_counter(name: str) -> bool:
    return set(_stem(words_of(name))) <= _ROW_WORDS


def _composite(child: Sheet, parent: Sheet) -> Reference | None:
    """The fewest columns of the same names that are unique together in the parent."""
    own = {fold(column.name): column for column in child.columns if _could_join(column)}
    shared = [
        (own[fold(column.name)], column)
        for column in parent.columns
        if fold(column.name) in own and _could_join(column) and not is_unique(column)
    ][:_MOST_SHARED]
    for size in range(2, _WIDEST_KEY + 1):
        for pairs in combinations(shared, size):
            cells = np.column_stack([theirs.codes + 1 for _, theirs in pairs])
            are_unique = len(distinct_rows(cells)) == len(cells)
            if are_unique and _mostly_match(pairs, parent) and stay_unique(parent, [c for _, c in pairs]):
                names = (tuple(column.name for column in side) for side in zip(*pairs, strict=True))
                return Reference(child.name, next(names), parent.name, next(names))
    return None


def _mostly_match(pairs: Sequence[tuple[Column, Column]], parent: Sheet) -> bool:
    """Whether half the child's rows have a partner. In a large parent, each column is looked up alone."""
    if parent.stored and parent.stored.is_tall:
        return all(share_held(_sampled(own), parent, theirs) >= _NAMED_SHARE for own, theirs in pairs)
    return bool((join_keys(pairs)[0] >= 0).mean() >= _NAMED_SHARE)


def _could_join(column: Column) -> bool:
    return bool(column.values) and not any(
        isinstance(value, float | tuple) for value in column.values[:_SAMPLED]
    )


def _could_be_key(column: Column) -> bool:
    return _could_join(column) and len(column.values) == np.count_nonzero(column.codes >= 0)


def _holds_words(column: Column) -> bool:
    return not column.numeric and (column.type is None or column.type.holds != "dates")


def _is_distinctive(sheet: Sheet, column: Column) -> bool:
    if not column.numeric:
        words = sum(isinstance(value, str) and len(value) > 1 for value in column.values[:_SAMPLED])
        return _holds_words(column) and 2 * words > len(column.values[:_SAMPLED])
    numbers, (low, high) = column.value_numbers[:-1], number_span(sheet, column)
    is_sparse = len(numbers) >= FEW_ROWS and high - low > _SPARSE * value_count(sheet, column)
    return is_sparse and bool(np.gcd.reduce(numbers[:_SAMPLED].astype(np.int64)) == 1)  # Prices are round.


def _unprefixed(words: Sequence[str]) -> Sequence[str]:
    """`o_custkey` and `c_custkey` are one name."""
    has_prefix = len(words) == 2 and len(words[0]) <= 2 and not _GENERIC.intersection(words)
    return words[1:] if has_prefix else words


def _is_own_id(column: str, table: str) -> bool:
    words = words_of(column)
    return not _ID_WORDS.isdisjoint(words) and _is_singular("".join(_stem(words)), "".join(words_of(table)))


def _names_table(words: Sequence[str], table: str, target: Sequence[str], *, is_sure: bool) -> bool:
    """Whether `company`, `companyid` or `parent_company_id` is called after the table `companies`.

    `is_company` and `num_companies` are not: unless it `is_sure` that they hold no numbers, more words need
    an id's.
    """
    whole = "".join(words_of(table))
    if _is_singular("".join(words).removesuffix("".join(target)), whole):  # as `company_email`
        return True
    says_id = bool(words) and (words[-1] in _ID_WORDS or words[0] in ("id", "fk"))
    stem = _stem(words) if says_id else list(words)
    endings = ["".join(stem[start:]) for start in range(len(stem) if says_id or is_sure else 1)]
    return any(
        _is_singular(name, whole) for each in endings for name in (each, re.sub("(id|key)$", "", each))
    )


def _stem(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in _ID_WORDS]


def _is_singular(word: str, table: str) -> bool:
    return bool(word) and table in (word, word + "s", word + "es", word[:-1] + "ies")
