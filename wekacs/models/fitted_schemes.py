"""A fitted regressor, clusterer or selector, in one value that a model file can hold."""

from dataclasses import dataclass
from typing import Any, Literal

from wekacs.bridge.batches import Trained
from wekacs.bridge.selectors import Selection
from wekacs.data import Dataset
from wekacs.data.header import Header
from wekacs.data.sample import Sample
from wekacs.data.schema import Schema
from wekacs.models.fitted import Columns
from wekacs.models.software import ChecksPackages, Keyed, software_of

SchemeKind = Literal["regressor", "clusterer", "selector"]


@dataclass(frozen=True, eq=False)
class FittedScheme(ChecksPackages):
    """`scheme` is its Weka class and options. A selector that only picks columns has no `model`.

    `clusters` is the cluster of each training row, which a Weka .model does not hold.
    """

    kind: SchemeKind
    scheme: str
    columns: Columns
    model: Trained | None
    provenance: dict[str, Any]
    clusters: list[int] | None = None
    selection: Selection | None = None

    @property
    def schema(self) -> Schema:
        return self.columns.schema(self.provenance)

    @property
    def header(self) -> Header:
        return self.columns.header

    @property
    def trained(self) -> Trained:
        assert self.model is not None
        return self.model

    def text(self) -> str:
        return str(self.model) if self.selection is None else self.selection.text


def provenance_of(trainer: Keyed, data: Dataset, sample: Sample) -> dict[str, Any]:
    return {
        **software_of(trainer),
        "data": data.name,
        "data_sha256": sample.fingerprint(),
        "rows": len(data),
        "identifiers": list(data.identifiers),
    }
