"""What a report asks: which of the techniques, learners or their pairs is best by a measure."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wekacs.base.errors import UsageError, unknown_name
from wekacs.base.option_names import option
from wekacs.base.words import in_words

if TYPE_CHECKING:
    from wekacs.study import StudyResults

BY = ("technique", "learner", "method")
ALPHA = 0.05
COST = "pec"

_PROPER_NAMES = ("Brier", "F-measure", "Popt")


@dataclass(frozen=True)
class Question:
    """`by` is also the column that names the contenders. `label` is the measure's heading."""

    measure: str
    label: str
    higher_is_better: bool
    by: str

    @property
    def of_cost(self) -> bool:
        return self.measure == COST

    @property
    def noun(self) -> str:
        """What one contender is called."""
        return "pair" if self.by == "method" else self.by

    @property
    def term(self) -> str:
        """The label within a sentence."""
        plain = self.label[1:].islower() and not self.label.startswith(_PROPER_NAMES)
        return self.label.lower() if plain else self.label

    @property
    def axis(self) -> str:
        return "Cost per example" if self.of_cost else self.label

    @property
    def best(self) -> str:
        """The best value, in a word."""
        return "highest" if self.higher_is_better else "lowest"

    @property
    def order(self) -> str:
        return f"{'cheapest' if self.of_cost else self.best} first"


def question_of(
    study: "StudyResults", measure: str | None = None, by: str | None = None
) -> Question:
    """What is asked now; else what `compare` was asked; else what suits the study."""
    measure = study.details.measure if measure is None else measure
    by = study.details.by if by is None else by
    if study.predicts_numbers:
        by = by or "learner"  # Its plan always names a measure.
    if measure is None:
        measure = COST if COST in study.known_measures else "auc" if has_positive(study) else "acr"
    if by is None:
        learners, techniques = study.folds[["learner", "technique"]].nunique() > 1
        by = "technique" if not learners else "method" if techniques else "learner"
    if by not in BY:
        raise unknown_name("thing to rank", by, BY)
    name = _column(study, measure)
    return Question(name, *study.known_measures[name], by)


def has_positive(study: "StudyResults") -> bool:
    return bool(study.datasets["positive"].notna().all())


def _column(study: "StudyResults", measure: str) -> str:
    # Imported here, so that `wekacs --help` does not load pandas.
    from wekacs import measures

    name = measures.measure_named(measure, [name for name, _, _ in study.details.measures])
    if name in study.known_measures:
        return name
    if study.predicts_numbers:
        raise UsageError(
            f"This study is of regressors, and {measure} is a measure of classifiers. "
            f"It has {in_words(list(study.known_measures))}."
        )
    if name in measures.OF_NUMBERS:
        raise UsageError(
            f"This study is of classifiers, and {measure} is a measure of regressors. Run wekacs "
            f"compare with {option('measure', name)} and another {option('out')}."
        )
    if name in measures.NEED_COSTS:
        lack, remedy = "costs", f"with {option('cost_ratios')} or {option('cost_matrix')}"
    elif name in measures.NEED_POSITIVE and not has_positive(study):
        lack, remedy = "positive class", f"with {option('positive')}"
    elif name in measures.NEED_EFFORT and "popt" not in study.known_measures:
        lack, remedy = "effort column", f"with {option('effort')}"
    elif name in measures.NEED_DEFECTS:
        lack, remedy = "counts of defects", "on data whose class column counts them"
    else:
        lack, remedy = f"values of {name}", f"with another {option('out')}"
    raise UsageError(
        f"This study has no {lack}, so it cannot be ranked by {measure}. "
        f"Run wekacs compare again {remedy}."
    )
