"""The one way to score: train methods on splits, on threads or on Dask."""

from wekacs.running.executor import Executor
from wekacs.running.task import Failure, Job, Outcome, Result, Task

__all__ = ["Executor", "Failure", "Job", "Outcome", "Result", "Task"]
