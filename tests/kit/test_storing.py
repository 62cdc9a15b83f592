"""State as JSON's plain data. tests/released holds what the log itself stores."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import pytest

from cribedu.cards import Card, Cards, parse_cards
from cribedu.kit.progress.entries import LogEntry, TableMove
from cribedu.kit.questions.attempts import Move
from cribedu.kit.questions.mistakes import Topic
from cribedu.kit.storing import StoredWith, from_data, stored_fields, to_data


class Point(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Sample:
    link: Annotated[str, StoredWith(key="sheet")]
    topics: frozenset[Topic]
    rows: Mapping[Topic, tuple[Point, ...]]
    corner: Annotated[Point, StoredWith(spread=True)]
    hand: Cards
    starter: Card | None
    added_later: Annotated[int, StoredWith(if_absent=7)]
    erased: Annotated[bool, StoredWith(only_with="erased")] = False


SAMPLE = Sample(
    "a",
    frozenset({Topic.RUNS, Topic.CRIB}),
    {Topic.NOBS: (Point(1, 2),)},
    Point(3, 4),
    parse_cards("5H JS"),
    None,
    0,
)
TEXT = (
    '{"sheet": "a", "topics": ["crib", "runs"], "rows": {"nobs": [[1, 2]]}, "x": 3, "y": 4, '
    '"hand": "5H JS", "starter": null, "added_later": 0}'
)


def test_fields_are_stored_in_order_as_their_hints_say():
    assert json.dumps(to_data(SAMPLE)) == TEXT
    assert from_data(Sample, json.loads(TEXT)) == SAMPLE


def test_data_from_an_earlier_or_a_later_release_is_read():
    data = json.loads(TEXT) | {"unknown": 1, "erased": True, "starter": "5D"}
    del data["added_later"]
    sample = from_data(Sample, data)
    assert (sample.added_later, sample.erased, sample.starter) == (7, True, Card(5, "D"))


@pytest.mark.parametrize(
    "damage",
    [
        {"sheet": 1},
        {"topics": "runs"},
        {"topics": [["runs"]]},
        {"rows": []},
        {"rows": {"chess": []}},
        {"rows": {"nobs": [[1]]}},
        {"x": "3"},
        {"hand": ["5H"]},
        {"starter": "1X"},
    ],
)
def test_damaged_data_is_refused(damage):
    with pytest.raises(ValueError, match=r"Expected|no meaning|shorter|1X"):
        from_data(Sample, json.loads(TEXT) | damage)


def test_a_missing_field_is_named():
    with pytest.raises(ValueError, match="sheet is missing"):
        from_data(Sample, {})


@pytest.mark.parametrize("bases", [[LogEntry], [Move, TableMove]])
def test_every_kind_has_a_name_of_its_own_and_fields_that_can_be_stored(bases):
    kinds = [kind for base in bases for kind in base.__subclasses__()]
    assert len({kind.stored_as for kind in kinds}) == len(kinds) >= 10
    for kind in kinds:
        keys = [field.key for field in stored_fields(kind) if not field.how.spread]
        assert len(set(keys)) == len(keys)
        assert not kind.__subclasses__()
