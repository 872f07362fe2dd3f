"""Arrays in the store: little-endian, compressed with zlib, and exact."""

import contextlib
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import numpy.typing as npt

from wekacs.data.kinds import Floats, Ints

ROWS, NUMBERS, FLAGS = "<i4", "<f8", "?"


class DamagedError(Exception):
    """Stored bytes are not what was packed. `Database` names the file."""


@contextlib.contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (zlib.error, TypeError, ValueError, IndexError) as error:
        raise DamagedError from error


def pack(values: npt.ArrayLike, dtype: str) -> bytes:
    return zlib.compress(np.asarray(values, dtype=dtype).tobytes())


@unpacking()
def unpack(blob: bytes, dtype: str) -> np.ndarray:
    return np.frombuffer(zlib.decompress(blob), dtype=dtype)


def pack_scores(scores: Floats, flagged: npt.NDArray[np.bool_]) -> bytes:
    """The count of distinct scores, those scores, then 2 * its score's place + flag for each row.

    Trees give few distinct scores, so a row mostly takes less than a byte.
    """
    distinct, places = np.unique(scores, return_inverse=True)
    parts = (
        np.array([len(distinct)], dtype=ROWS),
        distinct.astype(NUMBERS),
        (2 * places + flagged).astype(_code_type(len(distinct))),
    )
    return zlib.compress(b"".join(part.tobytes() for part in parts), 1)


@unpacking()
def unpack_scores(blob: Any) -> tuple[Floats, npt.NDArray[np.bool_]]:
    raw = zlib.decompress(blob)
    count = int(np.frombuffer(raw, ROWS, count=1)[0])
    distinct = np.frombuffer(raw, NUMBERS, count=count, offset=4)
    codes = np.frombuffer(raw, _code_type(count), offset=4 + 8 * count)
    return distinct[codes // 2], codes % 2 == 1


def pack_class_scores(actual: Ints, predicted: Ints, probabilities: Floats) -> bytes:
    """The count of classes, then for each row its class, prediction and probabilities."""
    rows = np.column_stack([actual, predicted, probabilities])
    return pack(np.append(probabilities.shape[1], rows), NUMBERS)


@unpacking()
def unpack_class_scores(blob: bytes) -> tuple[Ints, Ints, Floats]:
    numbers = unpack(blob, NUMBERS)
    rows = numbers[1:].reshape(-1, 2 + int(numbers[0]))
    return rows[:, 0].astype(np.int32), rows[:, 1].astype(np.int32), rows[:, 2:]


def _code_type(count: int) -> str:
    return "u1" if count <= 2**7 else "<u2" if count <= 2**15 else "<u4"
