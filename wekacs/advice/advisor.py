"""The estimator that chooses inside `fit`."""

from dataclasses import asdict
from typing import Any, Self

import joblib
import numpy as np
import pandas as pd
from sklearn.utils import Tags

from wekacs.advice.candidates import BLEND, Candidate, trained_candidates
from wekacs.advice.choice import Choice
from wekacs.advice.findings import Advice
from wekacs.advice.nesting import HeldOut, choose
from wekacs.advice.quotes import quote, score
from wekacs.advice.stakes import Stakes, ratio_span
from wekacs.advice.trials import Trainer
from wekacs.bridge.packaged import Recipe
from wekacs.bridge.stock import WekaLearner
from wekacs.bridge.table import Sample
from wekacs.costs import Cost
from wekacs.errors import DataError, UsageError
from wekacs.estimators.arguments import one_of, whole
from wekacs.estimators.base import Classifier, TrainedModel
from wekacs.estimators.blend import Blend, Members
from wekacs.estimators.fitted import Fitted
from wekacs.estimators.inputs import Training, seed_of
from wekacs.estimators.pricing import needs_positive, priced
from wekacs.study.engines import ENGINES
from wekacs.techniques import Costs, Technique
from wekacs.techniques.threshold import LeastCost

_CLASS_SHARES = "weka.classifiers.rules.ZeroR"


class Advisor(Classifier):
    """Chooses a predictor for the training data by cross-validation, and then is that predictor.

    Parameters
    ----------
    cost : a ratio; a range of ratios such as (10, 50) or "10..50"; a cost per class name; or a
        CostMatrix.
    pos_label : the class that is costly to miss. Default: one whose label says so, else the rarer.
    folds : of the cross-validation that chooses.
    outer_folds : of the cross-validation around it, which only quotes the cost. None skips it:
        the choice is the same, in a fifth of the time.
    random_state : the seed of folds, techniques and learners.
    n_jobs : threads; -1 is one a core. The result does not depend on it.
    engine : "auto" cross-validates with the fast trees where it can; "weka" never does.

    Attributes
    ----------
    advice_ : what was chosen and what to expect. Print it for the advice in plain words.
    candidates_ : a DataFrame of every candidate's cost and regret in the choosing folds.
    tree_ : the best single tree as a fitted classifier, or None if no model could be tried.
    """

    def __init__(
        self,
        cost: Cost | tuple[float, float] = 1.0,
        *,
        pos_label: Any = None,
        folds: int = 5,
        outer_folds: int | None = 5,
        random_state: int = 1,
        n_jobs: int | None = -1,
        engine: str = "auto",
    ) -> None:
        self.cost = cost
        self.pos_label = pos_label
        self.folds = folds
        self.outer_folds = outer_folds
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.engine = engine

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Choose and train on a DataFrame or array and its labels, or on a Dataset alone."""
        folds = whole(self, "folds", 2)
        outer_folds = 0 if self.outer_folds is None else whole(self, "outer_folds", 2)
        settings = seed_of(self.random_state), one_of(self, "engine", ENGINES), self._threads()
        training = Training.of(X, y, sample_weight)
        training.sample.check_trainable()
        sample = training.sample.labelled()
        sample = sample.take(sample.weights > 0)
        stakes = self._stakes(training, sample)
        trainer = Trainer(stakes, trained_candidates(stakes), *settings)
        for learner in trainer.stock_learners().values():
            learner.check(sample.table)

        choice, held_out = choose(trainer, sample, folds, outer_folds)
        fitted = _train(choice.winner, choice, trainer, training, sample)
        tree = None
        if choice.tree is not None:
            tree = TrainedModel()._adopt(_train(choice.tree, choice, trainer, training, sample))
        self.tree_ = tree
        self.advice_ = _advice(choice, sample, held_out, tree)
        self.candidates_ = _candidate_table(choice)
        fitted.provenance["advice"] = asdict(self.advice_)
        return self._adopt(fitted)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        by_ratio = needs_positive(self.cost) or isinstance(self.cost, tuple)
        tags.classifier_tags.multi_class = not by_ratio or self.pos_label is not None
        return tags

    def _threads(self) -> int:
        jobs = self.n_jobs
        if jobs is not None and (not isinstance(jobs, int | np.integer) or not jobs):
            raise UsageError(f"Advisor's n_jobs must be a whole number other than 0, not {jobs!r}.")
        return int(joblib.effective_n_jobs(jobs))

    def _stakes(self, training: Training, sample: Sample) -> Stakes:
        span, weights = ratio_span(self.cost), sample.class_weights()
        needed = span is not None and span != (1, 1)
        cost = self.cost if span is None else span[0]
        matrix, positive = priced(cost, self.pos_label, training.labels, weights, needed)
        if positive is None or (span is None and self.pos_label is None):
            # The class that costs most to miss; among equals, the one guessed, else the rarest.
            stakes = matrix.max(axis=1) - np.diag(matrix)
            positive = min(
                np.flatnonzero(weights).tolist(),
                key=lambda label: (-stakes[label], label != positive, weights[label]),
            )
        labels = sample.table.header.target.labels
        if not weights[positive]:
            raise DataError(f"The data has no row of the positive class, {labels[positive]!r}.")
        return Stakes(labels, positive, span, matrix if span is None else None)


def _train(
    candidate: Candidate, choice: Choice, trainer: Trainer, training: Training, sample: Sample
) -> Fitted:
    """`candidate` on every row, from stock Weka's classifiers."""
    stakes, learners = choice.stakes, trainer.stock_learners()
    scored_by = {"matrix": stakes.costs(stakes.middle).matrix, "positive": stakes.positive}
    costs = stakes.costs(candidate.ratio or stakes.middle)
    if candidate.method == BLEND:
        members = Members.train(learners, sample, stakes.positive, trainer.seed)
        blend = LeastCost(Blend(members, choice.calibration), costs.matrix, stakes.positive)
        return Fitted.of(training, blend, **scored_by)
    if candidate.is_trivial:
        # Costs under which one label is free make Weka's CostSensitiveClassifier the policy.
        matrix = 2 - np.eye(len(costs.matrix))
        matrix[:, choice.policy_label(candidate)] = 0
        costs = Costs(matrix, stakes.positive)
        technique, learner = Technique.parse("threshold"), WekaLearner.parse(_CLASS_SHARES)
    else:
        technique, learner = Technique.parse(candidate.method), learners[str(candidate.learner)]
    trained_with = costs.balanced(sample) if technique.balance else costs
    recipe = Recipe(technique, learner, costs.matrix, trained_with.matrix, trainer.seed)
    predictor = technique.train(learner, sample, costs, trainer.seed)
    return Fitted.of(training, predictor, recipe=recipe, **scored_by)


def _advice(
    choice: Choice, sample: Sample, held_out: HeldOut | None, tree: Classifier | None
) -> Advice:
    stakes, weights = choice.stakes, sample.class_weights()
    counts = held_out and score(stakes, stakes.middle, held_out.sample, held_out.by_winner)
    return Advice(
        choice=choice.winner.name,
        ratio=choice.winner.ratio,
        positive=stakes.labels[stakes.positive],
        modules=float(weights.sum()),
        faulty=float(weights[stakes.positive]),
        inspected=None if counts is None else counts.tp + counts.fp,
        found=None if counts is None else counts.tp,
        quotes=tuple(quote(stakes, at, *held_out) for at in stakes.landmarks) if held_out else (),
        worst_regret=choice.regret(choice.winner),
        holds=choice.holds(),
        tree=None if choice.tree is None else choice.tree.name,
        tree_ratio=None if choice.tree is None else choice.tree.ratio,
        tree_leaves=None if tree is None else len(tree.rules()),
    )


def _candidate_table(choice: Choice) -> pd.DataFrame:
    rows = [
        {
            "candidate": one.name,
            "ratio": one.ratio or np.nan,
            **{
                "cost" if at is None else f"cost_at_{at:g}": choice.cost(one, at)
                for at in choice.stakes.landmarks
            },
            "worst_regret": choice.regret(one),
            "chosen": one == choice.winner,
        }
        for one in sorted(choice.candidates, key=choice.regret)
    ]
    return pd.DataFrame(rows)
