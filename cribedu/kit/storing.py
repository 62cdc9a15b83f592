"""Turn state into JSON's plain data and back, as the type hints of its fields describe it.

    str, int, bool, Any       itself
    a StrEnum                 its value
    Card, Cards               their codes
    X | None                  X, or null
    tuple[X, ...]             a list
    frozenset[X]              a sorted list
    a NamedTuple              a list of its fields
    Mapping, a dataclass      an object

A field that is stored in any other way says so, as `Annotated[str, StoredWith(key="sheet")]`.
Reading checks every type, raises ValueError for damaged data, and ignores any unknown key.

cattrs would do this job, but it would add about 160 kB to what every page downloads.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from cribedu.cards import Card, Cards, codes, parse_card, parse_cards

T = TypeVar("T")

_REQUIRED = object()


class StoredForm(NamedTuple):
    """How the values of one type are written as plain data, and read from it."""

    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


@dataclasses.dataclass(frozen=True)
class StoredWith:
    """What is unusual in the way that a field is stored."""

    key: str = ""
    """The field's key, if that is not its name."""
    form: StoredForm | None = None
    """The field's form, if that is not the usual form of its type."""
    spread: bool = False
    """Whether the field is an object whose keys go among those of its owner."""
    if_absent: object = _REQUIRED
    """The value to read from data that lacks the key."""
    only_with: str = ""
    """A field, perhaps this one. While that field has its default, this one is left out."""


class StoredField(NamedTuple):
    """One field of a class, with its key and its form worked out."""

    name: str
    key: str
    form: StoredForm
    how: StoredWith


def to_data(state: Any) -> dict[str, Any]:
    """Write the fields of a dataclass or a NamedTuple as an object, in their order."""
    kind: type = type(state)
    data: dict[str, Any] = {}
    for name, key, form, how in stored_fields(kind):
        if how.only_with and getattr(state, how.only_with) == getattr(kind, how.only_with):
            continue
        written = form.write(getattr(state, name))
        data.update(written if how.spread else {key: written})
    return data


def from_data(kind: Callable[..., T], data: Any, **keywords: object) -> T:
    """Read what `to_data` wrote. `keywords` gives any keyword-only fields, which are not stored."""
    _expect(dict, data)
    values = []
    for name, key, form, how in stored_fields(kind):
        if how.spread:
            values.append(form.read(data))
        elif how.only_with and how.only_with not in data:
            values.append(getattr(kind, name))
        elif key in data:
            values.append(form.read(data[key]))
        elif how.if_absent is not _REQUIRED:
            values.append(how.if_absent)
        else:
            raise ValueError(f"The field {key} is missing.")
    return kind(*values, **keywords)


@cache
def stored_fields(kind: Any) -> tuple[StoredField, ...]:
    """Work out, once for each dataclass or NamedTuple, how its fields are stored."""
    return tuple(_each_field(kind))


def _each_field(kind: Any) -> Iterator[StoredField]:
    hints = get_type_hints(kind, include_extras=True)
    for name in kind.__match_args__:  # These are the fields that can be given by position.
        hint = hints[name]
        how = get_args(hint)[1] if get_origin(hint) is Annotated else StoredWith()
        form = how.form or (as_object(get_args(hint)[0]) if how.spread else form_of(hint))
        yield StoredField(name, how.key or name, form, how)


def as_object(kind: Any) -> StoredForm:
    """Store a dataclass or a NamedTuple as an object, with a key for each field."""
    return StoredForm(to_data, lambda data: from_data(kind, data))


def as_words(meanings: Mapping[str, object]) -> StoredForm:
    """Store each of a few values as a word of its own. Any other value is written as None."""
    words = {meaning: word for word, meaning in meanings.items()}

    def read(word: Any) -> object:
        if not isinstance(word, str) or word not in meanings:
            raise ValueError(f"The word {word!r} has no meaning here.")
        return meanings[word]

    return StoredForm(words.get, read)


def form_of(hint: Any) -> StoredForm:
    """Return the form in which a type is stored, by the table at the top of this file."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return arguments[1].form or form_of(arguments[0])
    if origin in (Union, UnionType) and arguments[1:] == (NoneType,):
        return _or_null(form_of(arguments[0]))
    if origin is tuple and arguments[1:] == (...,):
        return _as_list(form_of(arguments[0]), list, tuple)
    if origin is frozenset:
        return _as_list(form_of(arguments[0]), sorted, frozenset)
    if origin is Mapping:
        return _as_mapping(*map(form_of, arguments))
    if hint is Any:
        return StoredForm(_itself, _itself)
    if hint in (str, int, bool):
        return StoredForm(_itself, partial(_expect, hint))
    if hint is Card:
        return StoredForm(lambda card: card.code, lambda data: parse_card(_expect(str, data)))
    if hint is Cards:
        return StoredForm(codes, lambda data: parse_cards(_expect(str, data)))
    if isinstance(hint, type) and issubclass(hint, StrEnum):
        return as_words({member.value: member for member in hint})
    if dataclasses.is_dataclass(hint):
        return as_object(hint)
    if hasattr(hint, "_fields"):
        return _as_row(hint)
    raise TypeError(f"There is no usual way to store {hint}. Give it a form with `StoredWith`.")


def _or_null(form: StoredForm) -> StoredForm:
    return StoredForm(
        lambda value: None if value is None else form.write(value),
        lambda data: None if data is None else form.read(data),
    )


def _as_list(
    item: StoredForm, arrange: Callable[..., object], collect: Callable[..., object]
) -> StoredForm:
    return StoredForm(
        lambda values: arrange(map(item.write, values)),
        lambda data: collect(map(item.read, _expect(list, data))),
    )


def _as_mapping(key: StoredForm, value: StoredForm) -> StoredForm:
    return StoredForm(
        lambda mapping: {key.write(k): value.write(v) for k, v in mapping.items()},
        lambda data: {key.read(k): value.read(v) for k, v in _expect(dict, data).items()},
    )


def _as_row(kind: Any) -> StoredForm:
    keys = [field.key for field in stored_fields(kind)]
    return StoredForm(
        lambda row: list(to_data(row).values()),
        lambda data: from_data(kind, dict(zip(keys, _expect(list, data), strict=True))),
    )


def _expect(kind: type[T], data: object) -> T:
    if not isinstance(data, kind):
        raise ValueError(f"Expected {kind.__name__}, but found {type(data).__name__}.")
    return data


def _itself(value: object) -> object:
    return value
