"""Weka's .model files: a serialized model, then the header that it was trained with."""

from typing import Any

import numpy as np

from wekacs.base.errors import DataError
from wekacs.base.option_names import weka_option
from wekacs.bridge.calls import java_errors
from wekacs.bridge.families import CLASSIFIERS, CLUSTERERS
from wekacs.bridge.instances import header_of
from wekacs.bridge.jvm import java_class
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.serialization import from_bytes, to_bytes
from wekacs.bridge.trained import Trained
from wekacs.bridge.transfer import empty_instances
from wekacs.data.header import Header


def weka_file(made: Any, header: Header) -> bytes:
    return to_bytes(made, empty_instances(header))


def read_weka_file(blob: bytes, name: str) -> tuple[Any, Header, Scheme]:
    """A classifier or a clusterer. Only a clusterer's header has no class."""
    made, *rest = from_bytes(blob, name, most=3) or [None]
    is_clusterer = isinstance(made, java_class(CLUSTERERS.base))
    if not is_clusterer and not isinstance(made, java_class(CLASSIFIERS.base)):
        raise DataError(f"{name} does not hold a Weka classifier or clusterer.")
    # Java reads a 3.6 model into later classes without complaint, and leaves newer fields empty.
    if hasattr(made, "getBatchSize") and made.getBatchSize() is None:
        raise DataError(
            f"{name} was saved by another Weka, older than 3.8. Name its jar with "
            f"{weka_option('weka_jar')}."
        )
    if not rest or not isinstance(rest[0], java_class("weka.core.Instances")):
        raise DataError(
            f"{name} does not hold its training header, so columns cannot be matched by name. "
            "Save the model from the Explorer, or with Weka's -d."
        )
    with java_errors("read the model"):
        header = header_of(rest[0])
    if is_clusterer:
        header = _clustered(header, np.array(rest[1]).tolist() if rest[1:] else [])
    elif header.class_index is None or header.target.kind not in ("nominal", "numeric"):
        raise DataError(f"{name} predicts neither a nominal class nor a number.")
    return made, header, Scheme.of(made)


def read_trained(blob: bytes, name: str, java_type: str, noun: str, is_trusted: bool) -> Trained:
    objects = from_bytes(blob, name, is_trusted=is_trusted)
    if not objects or not isinstance(objects[0], java_class(java_type)):
        raise DataError(f"{name} does not hold a Weka {noun}.")
    return Trained(objects[0])


def _clustered(header: Header, ignored: list[int]) -> Header:
    """The Explorer saves every column, and then the positions of those that it left out."""
    columns = tuple(each for at, each in enumerate(header.columns) if at not in ignored)
    return Header(columns, None, header.relation)
