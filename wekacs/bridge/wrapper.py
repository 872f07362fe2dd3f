"""Trained models as python-weka-wrapper3's objects."""

from typing import Any

from wekacs.bridge.instances import check_wrapper_works
from wekacs.bridge.trained import copy_of
from wekacs.bridge.transfer import empty_instances
from wekacs.data.header import Header


def wrapped(made: Any, header: Header) -> Any:
    """A copy of a classifier or, where `header` has no class, of a clusterer."""
    check_wrapper_works("objects")
    from weka.classifiers import Classifier
    from weka.clusterers import Clusterer
    from weka.core.dataset import Instances

    model = (Clusterer if header.class_index is None else Classifier)(jobject=copy_of(made))
    # The wrapper has no other way to be told its `header`, which its `serialize` can write.
    model._header = Instances(empty_instances(header))
    return model
