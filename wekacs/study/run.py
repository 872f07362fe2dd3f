"""Running a plan: find the cells that the store lacks, compute them, keep each as it finishes."""

import contextlib
import importlib.util
import itertools
import os
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path

import joblib

from wekacs.bridge import draws
from wekacs.costs.arithmetic import Ints
from wekacs.errors import UsageError
from wekacs.study.engines import EngineMismatchError, checked_engine
from wekacs.study.plan import Plan, check_count
from wekacs.study.problem import Problem
from wekacs.study.records import Cell, Outcome
from wekacs.study.results import Study, open_study
from wekacs.study.store import Store
from wekacs.study.task import Task
from wekacs.study.threads import run_on_threads


class Watcher:
    """Hears how a study is going. This one keeps it to itself."""

    def note(self, text: str) -> None:
        """Something that the user should know."""

    def progress(self, done: int, total: int) -> None:
        """`done` of the `total` missing cells have ended."""


def run_study(
    plan: Plan,
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    engine: str = "auto",
    scheduler: str | None = None,
    watcher: Watcher | None = None,
) -> Study:
    """Bring the folder `out` up to `plan` and write its folds.csv."""
    watcher = watcher or Watcher()
    jobs = joblib.cpu_count() if jobs is None else jobs
    check_count("jobs", jobs, least=1)
    checked_engine(engine)
    if scheduler and not importlib.util.find_spec("distributed"):
        raise UsageError('--scheduler needs Dask. In the wekacs folder: pip install ".[cluster]"')
    prepared = [Problem.of(entry, plan) for entry in plan.entries]
    folder = Path(out).expanduser()
    with Store.open(folder) as store:
        problems = store.adopt(plan, prepared)
        missing = _announce(plan, problems, store, watcher)
        if missing:
            tasks = _tasks(plan, problems, store, engine, jobs)
            try:
                _keep(_run(tasks, problems, jobs, scheduler), store, missing, watcher)
            except EngineMismatchError as error:
                store.discard_fast_results(error.cell)
                raise EngineMismatchError(
                    f"{error} The study has stopped, and the fast results of {error.cell.learner} "
                    f"on {error.cell.dataset} are discarded. Run it again with --engine weka, "
                    "and please report this."
                ) from None
        study = open_study(folder)
        study.write_folds()
    return study


def _run(
    tasks: Iterator[Task], problems: Mapping[str, Problem], jobs: int, scheduler: str | None
) -> Generator[list[Outcome], None, None]:
    if not scheduler:
        return run_on_threads(tasks, problems, jobs)
    from wekacs.study.cluster import run_on_cluster

    return run_on_cluster(tasks, problems, scheduler)


def _keep(
    batches: Generator[list[Outcome], None, None], store: Store, total: int, watcher: Watcher
) -> None:
    done = 0
    watcher.progress(done, total)
    with contextlib.closing(batches):
        for batch in filter(None, batches):
            store.put_outcomes(batch)
            done += len(batch)
            watcher.progress(done, total)


def _announce(plan: Plan, problems: Mapping[str, Problem], store: Store, watcher: Watcher) -> int:
    """Say what was chosen and what there is to do. Gives the number of missing cells."""
    planned = missing = 0
    for name, problem in problems.items():
        positives = int((problem.sample.labels == problem.positive).sum())
        watcher.note(
            f"{name}: {len(problem.sample):,} rows, {positives:,} positive. "
            f"The positive class is {problem.positive_label!r} ({problem.why_positive})."
        )
        for cost, matrix in problem.matrices.items():
            # A matrix goes by the order of the labels, which differs from file to file.
            if cost.startswith("[") and len(matrix) == 2:
                positive, other = problem.positive, 1 - problem.positive
                watcher.note(
                    f"{name}: a missed positive costs {matrix[positive, other]:g} "
                    f"and a false alarm {matrix[other, positive]:g}."
                )
        for run, fold in itertools.product(_up_to(plan.runs), _up_to(plan.folds or 1)):
            planned += len(problem.methods) * len(problem.matrices)
            missing += len(_missing(name, problem, run, fold, store))
    if missing < planned:
        watcher.note(f"Resuming: {planned - missing:,} of {planned:,} evaluations are done.")
    if others := store.count() - (planned - missing):
        watcher.note(
            f"{others:,} earlier evaluations are not part of this study. "
            "They stay in the store, for any command that asks for them."
        )
    return missing


def _missing(name: str, problem: Problem, run: int, fold: int, store: Store) -> list[Cell]:
    finished = store.finished(name, run, fold)
    return [
        Cell(name, *method, cost, run, fold)
        for method, cost in itertools.product(problem.methods, problem.matrices)
        if (*method, cost) not in finished
    ]


def _tasks(
    plan: Plan, problems: Mapping[str, Problem], store: Store, engine: str, jobs: int
) -> Iterator[Task]:
    # With few folds, giving up the fits that techniques share is cheaper than idle threads.
    few_folds = len(problems) * plan.runs * (plan.folds or 1) < jobs
    checked: set[tuple[str, str]] = set()
    for (name, problem), run in itertools.product(problems.items(), _up_to(plan.runs)):
        splits: list[tuple[Ints, Ints]] = []
        for fold in _up_to(plan.folds or 1):
            groups: dict[tuple[str, ...], list[Cell]] = {}
            for cell in _missing(name, problem, run, fold, store):
                key = (cell.learner, cell.technique) if few_folds else (cell.learner,)
                groups.setdefault(key, []).append(cell)
            if groups and not splits:
                splits = _splits(problem, plan.folds, run)
                store.put_test_rows(name, run, (test for _, test in splits))
            for (learner, *_), cells in groups.items():
                must_check = (name, learner) not in checked
                checked.add((name, learner))
                yield Task(tuple(cells), *splits[fold - 1], plan.seed_of(run), engine, must_check)


def _splits(problem: Problem, folds: int | None, run: int) -> list[tuple[Ints, Ints]]:
    """Training rows, and the test rows that have a class."""
    if folds is None:
        splits = [(problem.sample.rows, problem.scored.rows)]
    else:
        splits = draws.folds(problem.sample.labels, folds, run)
    return [(training, test[problem.scored.labels[test] >= 0]) for training, test in splits]


def _up_to(count: int) -> range:
    return range(1, count + 1)
