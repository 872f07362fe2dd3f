"""Where tasks run."""

import importlib.util
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

from wekacs.base.arguments import check_count
from wekacs.base.errors import UsageError
from wekacs.base.option_names import option
from wekacs.data.table import Table
from wekacs.running.task import Outcome, Task
from wekacs.running.threads import run_on_threads


@dataclass(frozen=True)
class Executor:
    """This many threads, or else the workers of the Dask scheduler at this address."""

    threads: int
    scheduler: str | None = None

    def __post_init__(self) -> None:
        check_count("jobs", self.threads, least=1)
        if not self.scheduler:
            return
        if not importlib.util.find_spec("distributed"):
            raise UsageError(
                f'{option("scheduler")} needs Dask. In the wekacs folder: pip install ".[cluster]"'
            )
        # Now, since Ctrl-C in an import ends the process at once, even under a progress bar.
        importlib.import_module("distributed")

    def evaluate(
        self, tasks: Iterator[Task], tables: Sequence[Table]
    ) -> Generator[list[Outcome], None, None]:
        """Batches of outcomes as they finish. The tasks' rows are those of `tables`."""
        if not self.scheduler:
            return run_on_threads(tasks, self.threads)
        from wekacs.running.cluster import run_on_cluster

        return run_on_cluster(tasks, tables, self.scheduler)
