"""What a study is to compute. A cell is one learner, technique, cost, run and fold of a set."""

from collections.abc import Sequence
from dataclasses import dataclass

from wekacs.bridge.draws import checked_seed
from wekacs.costs import Cost
from wekacs.data import Dataset
from wekacs.errors import UsageError


@dataclass(frozen=True)
class Entry:
    """One data set, and what to run on it.

    `source` is the file's absolute path, the catalogue name, or None for data in memory.
    `methods` are pairs of learner and technique. `costs` are ratios, or one cost of another kind.
    """

    data: Dataset
    source: str | None
    methods: Sequence[tuple[str, str]]
    costs: Sequence[Cost]
    test: Dataset | None = None


@dataclass(frozen=True)
class Plan:
    """`folds` is None when the entries have test sets. `command` reruns the plan in a shell."""

    entries: Sequence[Entry]
    runs: int
    folds: int | None
    command: str
    positive: object = None
    seed: int = 1
    effort: str | None = None

    def __post_init__(self) -> None:
        if not self.entries:
            raise UsageError("Name at least one data set.")
        check_count("runs", self.runs, least=1)
        if self.folds is not None:
            check_count("folds", self.folds, least=2)
        checked_seed(self.seed)
        checked_seed(self.seed_of(self.runs))

    def seed_of(self, run: int) -> int:
        """With folds, runs differ by their folds. With a test set they can only differ by seed."""
        return self.seed if self.folds else self.seed + run - 1


def check_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise UsageError(
            f"The number of {name} must be a whole number of at least {least}, not {value!r}."
        )
