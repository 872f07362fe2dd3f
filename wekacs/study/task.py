"""The unit of work: the cells of one learner on one fold, which can share fits."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from wekacs.bridge.jvm import OutOfHeapError
from wekacs.bridge.learner import Learner
from wekacs.bridge.stock import WekaLearner
from wekacs.bridge.table import Sample
from wekacs.costs.arithmetic import Ints
from wekacs.costs.measures import Tally, tally
from wekacs.errors import WekacsError
from wekacs.study.blobs import pack_scores
from wekacs.study.engines import CheckedLearner, EngineMismatchError, learner_for
from wekacs.study.problem import Problem
from wekacs.study.records import Cell, Failure, Outcome, Result
from wekacs.techniques import TECHNIQUES, Costs, Technique
from wekacs.techniques.remembering import RememberingLearner

_technique = functools.cache(Technique.parse)
_stock_learner = functools.cache(WekaLearner.parse)


@dataclass(frozen=True, eq=False)
class Task:
    """`cells` differ only in technique and cost. `must_check` asks for one check at least."""

    cells: tuple[Cell, ...]
    training_rows: Ints
    test_rows: Ints
    seed: int
    engine: str
    must_check: bool

    @property
    def dataset(self) -> str:
        return self.cells[0].dataset


def run_task(task: Task, problem: Problem) -> Iterator[Outcome]:
    """The outcome of each cell, as it finishes."""
    training = problem.sample.take(task.training_rows)
    test = problem.scored.take(task.test_rows)
    # Seed 1 leaves each learner its own default, which is not 1 for all of them.
    stock = _stock_learner(task.cells[0].learner, None if task.seed == 1 else task.seed)
    engine = learner_for(stock, training.table, task.engine, repr((task.seed, *task.cells[0])))
    net = engine if isinstance(engine, CheckedLearner) else None
    learner = RememberingLearner(engine)
    neighbours = list(TECHNIQUES)
    cells = sorted(task.cells, key=lambda cell: neighbours.index(_technique(cell.technique).base))
    reported = 0
    for cell in cells:
        try:
            counts, scores = _evaluate(cell, learner, training, test, problem, task.seed)
            if net and task.must_check and cell is cells[-1] and not net.checked:
                net.check_latest()
        except EngineMismatchError as error:
            error.cell = cell
            raise
        except OutOfHeapError:
            raise
        except Exception as error:
            known = isinstance(error, WekacsError)
            yield Failure(cell, str(error) if known else f"{type(error).__name__}: {error}")
        else:
            checked = net.checked if net else 0
            yield Result(cell, "fast" if net else "weka", checked - reported, counts, scores)
            reported = checked


def _evaluate(
    cell: Cell, learner: Learner, training: Sample, test: Sample, problem: Problem, seed: int
) -> tuple[Tally, bytes]:
    matrix, positive = problem.matrices[cell.cost], problem.positive
    predictor = _technique(cell.technique).train(learner, training, Costs(matrix, positive), seed)
    labels, probabilities = predictor.predict(test.table, test.rows)
    scores = probabilities[:, positive]
    counts = tally(test.labels, labels, scores, test.weights, matrix, positive)
    return counts, pack_scores(scores, labels == positive)
