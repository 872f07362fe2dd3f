"""Weka's clusterers as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
import numpy.typing as npt
import pandas as pd
from sklearn.base import ClusterMixin
from sklearn.utils.metaestimators import available_if

from wekacs.bridge import clusterers
from wekacs.bridge.batches import Trained
from wekacs.bridge.families import CLUSTERERS
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.wrapper import wrapped
from wekacs.data.kinds import Floats
from wekacs.estimators.batches import without_target
from wekacs.estimators.conversion import seed_if_set
from wekacs.estimators.scheme_base import SchemeEstimator, scheme_text, weighted_for
from wekacs.learners import WekaLearner
from wekacs.models.fitted_schemes import FittedScheme, provenance_of


def _has_density(estimator: "WekaClusterer") -> bool:
    is_fitted = hasattr(estimator, "n_features_in_")
    model = estimator._fitted.trained if is_fitted else Trained(estimator._seeded().create())
    return model.is_a(clusterers.DENSITY_BASED)


class WekaClusterer(ClusterMixin, SchemeEstimator):  # type: ignore[misc]
    """Any Weka clusterer, trained on all the rows at once, as in the Explorer.

    Parameters
    ----------
    scheme : a class and its options as on Weka's command line, such as "EM -N 3". The package may
        be left out.
    random_state : the seed, if the class takes one and `scheme` has no -S. None keeps its own.

    Attributes
    ----------
    labels_ : the cluster of each training row, by Weka's numbers; -1 for a row in none.
    n_clusters_ : how many clusters Weka counts.
    cluster_centers_ : a DataFrame with a row for each cluster, where the class has centroids.

    Examples
    --------
    >>> import wekacs
    >>> data = wekacs.read("django-4.2")
    >>> wekacs.WekaClusterer("SimpleKMeans -N 3").fit(data.X).cluster_centers_.shape
    (3, 16)
    """

    _other_use = "It predicts no class. Fit it, and compare its labels_ with the classes."

    def __init__(
        self, scheme: str = "weka.clusterers.SimpleKMeans", *, random_state: int | None = None
    ) -> None:
        self.scheme = scheme
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the rows. `y` is ignored, as is the class of a Dataset or of Instances."""
        seeded = self._seeded()
        given = without_target(X, sample_weight, seeded.reads_text)
        given.sample.check_trainable()
        seeded.check(given.sample.table)
        clusterer = seeded.create()
        name, scheme = seeded.scheme.short_name, str(seeded.whole_scheme())
        model, found = clusterers.build_clusterer(
            clusterer, weighted_for(clusterer, given.sample), name
        )
        provenance = provenance_of(seeded, given.data, given.sample)
        return self._adopt(
            FittedScheme("clusterer", scheme, given.columns, model, provenance, found.tolist())
        )

    def predict(self, X: Any) -> npt.NDArray[np.int64]:
        """The cluster of each row. A DataFrame's columns are found by name; others are ignored."""
        return clusterers.clusters(self._state().trained, self._table(X)).astype(np.int64)

    def predict_proba(self, X: Any) -> Floats:
        """Each row's share in each cluster: 0 or 1, unless the clusterer has densities, as EM."""
        return clusterers.memberships(self._state().trained, self._table(X))

    @available_if(_has_density)  # type: ignore[untyped-decorator]
    def score(self, X: Any, y: Any = None) -> float:
        """Weka's log likelihood: the mean over the rows. Only a clusterer with densities has it."""
        return float(clusterers.log_densities(self._state().trained, self._table(X)).mean())

    def to_wrapper(self) -> Any:
        """A copy of the model, as python-weka-wrapper3's Clusterer."""
        return wrapped(self._state().trained.made, self._fitted.header)

    @property
    def cluster_centers_(self) -> pd.DataFrame:
        centres = clusterers.centres(self._state().trained)
        if centres is None:
            raise AttributeError(f"{self._fitted.trained.name} has no cluster_centers_.")
        return centres

    def _seeded(self) -> WekaLearner:
        """A WekaLearner seeds, checks and describes any Weka class. It cannot fit this one."""
        seed = seed_if_set(self.random_state)
        return WekaLearner(Scheme.parse(scheme_text(self), CLUSTERERS), seed)

    def _adopt(self, fitted: FittedScheme) -> Self:
        self.n_clusters_ = clusterers.cluster_count(fitted.trained)
        if fitted.clusters is not None:
            self.labels_ = np.array(fitted.clusters, dtype=np.int64)
        return super()._adopt(fitted)
