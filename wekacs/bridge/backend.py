"""What differs between Weka 3.6 and the later lines, apart from linking (see WekaApi.java)."""

import functools
from collections.abc import Sequence
from typing import Any, Protocol

from wekacs.bridge.jvm import java_class, weka_version


class Backend(Protocol):
    # Bagging draws every bag and seed from one generator, instead of one generator a bag.
    bags_share_generator: bool
    # CostSensitiveClassifier -M resamples weighted rows for a learner that takes no weights.
    threshold_resamples: bool

    def list_of(self, items: Sequence[Any]) -> Any:
        """A list of the type that Attribute and Instances are built from."""

    def load_class(self, name: str) -> Any:
        """The java.lang.Class of this name, from Weka or a loaded package."""


class _Weka36:
    bags_share_generator = True
    threshold_resamples = False

    def list_of(self, items: Sequence[Any]) -> Any:
        vector = java_class("weka.core.FastVector")(len(items))
        for item in items:
            vector.addElement(item)
        return vector

    def load_class(self, name: str) -> Any:
        return java_class(name).class_


class _Weka38:
    bags_share_generator = False
    threshold_resamples = True

    def list_of(self, items: Sequence[Any]) -> Any:
        return java_class("java.util.ArrayList")(list(items))

    def load_class(self, name: str) -> Any:
        try:
            return java_class(name).class_
        except TypeError:
            return java_class("weka.core.WekaPackageClassLoaderManager").forName(name)


@functools.cache
def backend() -> Backend:
    return _Weka36() if weka_version().startswith("3.6.") else _Weka38()
