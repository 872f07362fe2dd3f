"""Long work in small batches on every core, with word of its progress."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
# Hears what is being counted, how many are done and how many there are.
Progress: TypeAlias = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Workers:
    jobs: int
    progress: Progress

    def run(
        self,
        what: str,
        work: Callable[[Sequence[Item]], list[Result]],
        items: Sequence[Item],
        size: int,
    ) -> list[Result]:
        """A result for each item. Threads will do, as `work` waits for another process."""
        results: list[Result] = []
        self.progress(what, 0, len(items))
        pool = ThreadPoolExecutor(self.jobs)
        try:
            for batch in pool.map(
                work, (items[at : at + size] for at in range(0, len(items), size))
            ):
                results += batch
                self.progress(what, len(results), len(items))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return results


def usable_cores() -> int:
    """Within the limits of a container or a batch job."""
    import joblib  # It is slow to import, and a mining that is refused does not need it.

    return int(joblib.cpu_count())
