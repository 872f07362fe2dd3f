"""The labels that the scikit-learn estimators calling us have renumbered, read off the stack.

A worker of `n_jobs` has no such callers on its stack. But it is sent a clone, which is made where
they can be seen, and so can take their labels along.
"""

import inspect
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
from sklearn.preprocessing import LabelEncoder

from wekacs.models.fitted_model import label_array

CallerLabels: TypeAlias = tuple[npt.NDArray[Any], ...]

# Each of their classifiers sets `classes_`, and then fits its members on positions in that.
_RENUMBERING_MODULES = (
    "sklearn.ensemble._voting",
    "sklearn.ensemble._stacking",
    "sklearn.ensemble._bagging",
    "sklearn.multiclass",
)
_HOLDER_BY_FUNCTION = {"fit": "self", "_fit": "self", "_parallel_build_estimators": "ensemble"}
_CROSS_VAL_PREDICT = "sklearn.model_selection._validation"


def caller_labels(taken_along: CallerLabels) -> CallerLabels:
    """The nearest caller's first. Labels that are themselves positions say nothing, and go."""
    found, is_worker = [], False
    for frame in _frames(inspect.currentframe()):
        is_worker |= _is_joblibs(frame, "BatchedCalls.__call__")
        for labels in (getattr(holder, "classes_", None) for holder in _holders(frame)):
            if isinstance(labels, np.ndarray) and not _are_positions(labels):
                found.append(label_array(labels))
    return (*found, *(taken_along if is_worker else ()))


def _are_positions(labels: npt.NDArray[Any]) -> bool:
    return labels.dtype != bool and labels.tolist() == list(range(len(labels)))


def _holders(frame: FrameType) -> list[object]:
    module, function = frame.f_globals.get("__name__"), frame.f_code.co_name
    if module in _RENUMBERING_MODULES and function in _HOLDER_BY_FUNCTION:
        return [frame.f_locals.get(_HOLDER_BY_FUNCTION[function])]
    if module == _CROSS_VAL_PREDICT:
        return [each for each in frame.f_locals.values() if isinstance(each, LabelEncoder)]
    return []


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    """Outwards. joblib makes later tasks in a thread of its own, while their caller waits."""
    for each in _stack(frame):
        yield each
        if _is_joblibs(each, "Parallel.dispatch_next"):
            yield from _frames(_waiting_for(each.f_locals["self"]))
            return


def _waiting_for(parallel: object) -> FrameType | None:
    for top in sys._current_frames().values():
        for frame in _stack(top):
            if _is_joblibs(frame, "Parallel.__call__") and frame.f_locals["self"] is parallel:
                return frame
    return None


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _is_joblibs(frame: FrameType, function: str) -> bool:
    is_named = frame.f_code.co_qualname == function
    return is_named and frame.f_globals.get("__name__") == "joblib.parallel"
