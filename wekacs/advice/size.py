"""Size alone: the model that any other has to beat."""

import numpy as np

from wekacs.base.errors import ModelWarning, warn
from wekacs.base.option_names import option
from wekacs.bridge.schemes import Scheme
from wekacs.data import Dataset
from wekacs.data.header import Header
from wekacs.learners import WekaLearner
from wekacs.learners.filter_steps import WekaStep

_FILTERS = "weka.filters.unsupervised.attribute."
# The ridge keeps the risks off 0 and 1 where size happens to separate a few rows.
_LOGISTIC = Scheme("weka.classifiers.functions.Logistic", ("-R", "1"))


def size_learner(header: Header, column: str) -> WekaLearner:
    """Weka's Logistic on log(1 + `column`), behind Weka's filters, so that Weka can run it too."""
    kept = [at for at, each in enumerate(header.columns, 1) if each.name == column]
    kept.append(header.columns.index(header.target) + 1)
    alone = Scheme(f"{_FILTERS}Remove", ("-V", "-R", ",".join(map(str, sorted(kept)))))
    log = Scheme(f"{_FILTERS}MathExpression", ("-E", "log(A+1)"))
    return WekaStep.of_filter(alone).around(WekaStep.of_filter(log).around(WekaLearner(_LOGISTIC)))


def size_column(data: Dataset) -> str | None:
    """The effort column, if there is one and a model can be made of it."""
    if data.effort is None:
        return None
    sizes = data.frame[data.effort].dropna().to_numpy(np.float64)
    if data.effort in data.identifiers:
        why = f"is not learned from. {option('keep')} has it learned from"
    elif not len(sizes):
        why = "is empty"
    elif not (np.isfinite(sizes) & (sizes >= 0)).all():
        why = "holds a negative or infinite size"
    else:
        return data.effort
    warn(ModelWarning, f"Size alone is not tried, since the effort column {data.effort!r} {why}.")
    return None
