"""What passes between the tasks, the store and its readers."""

from typing import NamedTuple

from wekacs.costs.measures import Tally


class Cell(NamedTuple):
    """`cost` is the text of a ratio, or of an inline matrix."""

    dataset: str
    learner: str
    technique: str
    cost: str
    run: int
    fold: int


class Result(NamedTuple):
    """`checked` counts the fast fits of this cell that stock Weka repeated."""

    cell: Cell
    engine: str
    checked: int
    tally: Tally
    scores: bytes


class Failure(NamedTuple):
    cell: Cell
    message: str


Outcome = Result | Failure


class StoredSet(NamedTuple):
    """A data set as the store knows it. The three arrays are over the rows that get scored."""

    dataset: str
    stem: str
    source: str | None
    fingerprint: str
    rows: int
    positives: int
    attributes: int
    positive: str
    test: str | None
    test_fingerprint: str | None
    effort: str | None
    is_positive: bytes
    weights: bytes
    efforts: bytes | None
