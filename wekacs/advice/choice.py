"""The rule that picks a candidate from predictions for rows that were held out."""

import functools
from collections.abc import Collection, Sequence

import numpy as np
from scipy.special import ndtri, xlogy

from wekacs.advice.answers import HeldOutAnswers
from wekacs.advice.asked_costs import AskedCosts
from wekacs.advice.candidates import (
    BLEND,
    EVERYTHING,
    POLICIES,
    SIZE,
    UNSIZED_BLEND,
    Candidate,
    trained_candidates,
)
from wekacs.advice.trials import Trial
from wekacs.costs.arithmetic import least_cost_labels
from wekacs.data.kinds import Floats, Ints
from wekacs.data.sample import Sample
from wekacs.techniques.blend import Calibration, evidence_weights, halfway

# The labels must be e**3 = 20 times likelier under the blend than under the class shares alone.
_LEAST_EVIDENCE = 3.0
# The share of a trivial policy's cost that a model must save to be worth running.
_LEAST_SAVING = 0.01
# The chance allowed that any of the challengers wins by luck.
_FALSE_WINS = 0.05
# A choice holds while it costs at most this times as much as the blend set for the ratio.
_HOLDS_WITHIN = 1.1
_HOLDS_REACH = 10


class Choice:
    """Chooses from `trial`, the cross-validation of `sample`. With no trial, among the policies."""

    def __init__(self, asked: AskedCosts, sample: Sample, trial: Trial | None) -> None:
        self.asked, self.has_models = asked, trial is not None
        if trial is None:
            self.is_sized, self.has_signal = False, False
            self._compare(HeldOutAnswers(sample, {}, {}), list(POLICIES))
            return
        self.calibration = Calibration.fit(trial.opinions, trial.sample, asked.positive)
        self.is_sized = trial.by_size is not None and self._tells(trial.by_size, trial.sample)
        answers = self.answers(trial)
        self.has_signal = self._tells(answers.probabilities[BLEND], trial.sample)
        others = [SIZE] * (trial.by_size is not None) + [UNSIZED_BLEND] * self.is_sized
        candidates = [
            *POLICIES,
            *(Candidate(BLEND, ratio=ratio) for ratio in asked.grid()),
            *(Candidate(method, ratio=ratio) for method in others for ratio in asked.landmarks),
            *trained_candidates(asked),
        ]
        self._compare(answers, candidates)

    def _compare(self, answers: HeldOutAnswers, candidates: list[Candidate]) -> None:
        self._answers, self._sample, self.candidates = answers, answers.sample, candidates
        self._shares = self._sample.weights / self._sample.weights.sum()
        self._labels: dict[Candidate, Ints] = {}
        self._costs = {
            one: np.array([self.cost(one, end) for end in self.asked.ends]) for one in candidates
        }
        self._least = np.min(list(self._costs.values()), axis=0)

    @functools.cached_property
    def winner(self) -> Candidate:
        """The default, unless another has less regret even if luck is counted against it."""
        default = self._default()
        if not self.has_models:
            return default

        def cautious_regret(one: Candidate) -> float:
            luck = [self._luck(one, default, end) for end in self.asked.ends]
            return float((self._costs[one] + luck - self._least).max())

        return min([default, *filter(self._may_win, self.candidates)], key=cautious_regret)

    @property
    def tree(self) -> Candidate | None:
        if self.winner.is_single_tree:
            return self.winner
        trees = [one for one in self.candidates if one.is_single_tree]
        return min(trees, key=self.regret, default=None)

    def uses_size(self, candidate: Candidate) -> bool:
        return candidate.method == SIZE or (candidate.method == BLEND and self.is_sized)

    def cost(self, candidate: Candidate, ratio: float | None) -> float:
        """Per example, on the rows that the choice is made from."""
        matrix = self.asked.costs(ratio).matrix
        costs = matrix[self._sample.labels, self._own_labels(candidate)]
        # Divided last, so that equal costs tie on every processor.
        return float(np.average(costs, weights=self._sample.weights))

    def regret(self, candidate: Candidate) -> float:
        """The most that `candidate` costs above the cheapest one, at any ratio asked for."""
        return float((self._costs[candidate] - self._least).max())

    def holds(self, unsaving: Collection[float | None] = ()) -> tuple[float, float] | None:
        """The unbroken run of ratios, around the winner's own, at which it is not beaten.

        At the ratios `unsaving` the quote shows no saving, so it cannot be said to hold there.
        """
        never_saves = set(self.asked.landmarks) <= set(unsaving)
        if never_saves or not self.has_models or self.asked.span is None:
            return None
        low, high = self.asked.span
        ratios = np.array(self.asked.grid(_HOLDS_REACH))
        # At the only ratio asked for it has just won, by rules that weigh more than cost.
        beaten = np.array(
            [
                ratio in unsaving or (not low == ratio == high and self._is_beaten(ratio))
                for ratio in ratios.tolist()
            ]
        )
        is_open = ~beaten & (low <= ratios) & (ratios <= high)
        if not is_open.any():
            return None
        distances = np.abs(np.log(ratios / (self.winner.ratio or self.asked.middle)))
        runs = beaten.cumsum()
        run = ratios[~beaten & (runs == runs[np.where(is_open, distances, np.inf).argmin()])]
        return float(run[0]), float(run[-1])

    def answers(self, trial: Trial) -> HeldOutAnswers:
        """What the candidates, calibrated as here, say of the rows of `trial`."""
        blend = self.calibration.probabilities(trial.opinions)
        probabilities = {BLEND: blend}
        if trial.by_size is not None:
            probabilities |= {UNSIZED_BLEND: blend, SIZE: trial.by_size}
            if self.is_sized:
                probabilities[BLEND] = halfway(blend, trial.by_size, self.asked.positive)
        return HeldOutAnswers(trial.sample, probabilities, trial.labels)

    def labels(self, candidate: Candidate, trial: Trial) -> Ints:
        """What `candidate`, calibrated as here, predicts for the rows of `trial`."""
        answers = (
            self.answers(trial)
            if self.has_models
            else HeldOutAnswers(trial.sample, {}, trial.labels)
        )
        return self._labels_from(answers, candidate)

    def policy_label(self, policy: Candidate) -> int:
        """The positive class, or the other class that is cheapest to predict for every row."""
        if policy.method == EVERYTHING:
            return self.asked.positive
        costs = self._sample.class_weights() @ self.asked.costs(self.asked.middle).matrix
        costs[self.asked.positive] = np.inf
        return int(costs.argmin())

    def _labels_from(self, answers: HeldOutAnswers, candidate: Candidate) -> Ints:
        if candidate.is_trivial:
            return np.full(len(answers.sample), self.policy_label(candidate), np.int32)
        if candidate.learner is not None:
            return answers.labels[candidate]
        matrix = self.asked.costs(candidate.ratio).matrix
        return least_cost_labels(answers.probabilities[candidate.method], matrix)

    def _own_labels(self, candidate: Candidate) -> Ints:
        if candidate not in self._labels:
            self._labels[candidate] = self._labels_from(self._answers, candidate)
        return self._labels[candidate]

    @property
    def _risks(self) -> Floats:
        return self._answers.probabilities[BLEND]

    def _may_win(self, candidate: Candidate) -> bool:
        return True

    def _default(self) -> Candidate:
        policy = min(POLICIES, key=self.regret)
        if not self.has_signal:
            return policy
        margin = _LEAST_SAVING * self._costs[policy].min()
        pays = self.regret(self.blend) + margin < self.regret(policy)
        return self.blend if pays or not self._may_win(policy) else policy

    def _tells(self, probabilities: Floats, sample: Sample) -> bool:
        """Whether these make the labels far likelier than the share of positives alone does."""
        actual = sample.labels == self.asked.positive
        risks = probabilities[:, self.asked.positive]
        share = np.average(actual, weights=sample.weights)
        if not 0 < share < 1:
            return False
        gains = np.where(actual, risks / share, (1 - risks) / (1 - share))
        return bool(xlogy(evidence_weights(sample.weights), gains).sum() >= _LEAST_EVIDENCE)

    @functools.cached_property
    def blend(self) -> Candidate:
        """The threshold of least worst regret by the blend's own risks, which have less noise."""
        blends = [one for one in self.candidates if one.method == BLEND]
        expected = np.array([[self._due(one, end) for end in self.asked.ends] for one in blends])
        regrets = (expected - expected.min(axis=0)).max(axis=1)
        tied = [one for one, regret in zip(blends, regrets, strict=True) if regret == regrets.min()]
        return tied[len(tied) // 2]

    def _is_beaten(self, ratio: float) -> bool:
        retuned = Candidate(BLEND, ratio=ratio)
        # With few positives no difference is ever clear, so these need only be seen and expected.
        allowances = {retuned: _HOLDS_WITHIN, **dict.fromkeys(POLICIES, 1.0)}
        for rival, allowance in allowances.items():
            if all(
                measure(self.winner, ratio) > allowance * measure(rival, ratio)
                for measure in (self.cost, self._due)
            ):
                return True
        own = self.cost(self.winner, ratio)
        gains = {one: own - self.cost(one, ratio) for one in (retuned, *self.candidates)}
        return any(
            gain > 0 and gain > self._luck(one, self.winner, ratio) for one, gain in gains.items()
        )

    def _due(self, candidate: Candidate, ratio: float | None) -> float:
        """The cost per example that the blend's risks lead one to expect."""
        costs = self.asked.costs(ratio).matrix.T[self._own_labels(candidate)]
        return float(self._shares @ (self._risks * costs).sum(axis=1))

    def _luck(self, one: Candidate, other: Candidate, ratio: float | None) -> float:
        """How far chance alone may move the difference between two candidates' costs."""
        matrix = self.asked.costs(ratio).matrix.T
        gaps: Floats = matrix[self._own_labels(one)] - matrix[self._own_labels(other)]
        seen = gaps[np.arange(len(gaps)), self._sample.labels]
        seen_spread = (seen - self._shares @ seen) ** 2
        # Skipping rows that happened to hold no positive looks safe unless their risk is counted.
        due_spread = (self._risks * gaps**2).sum(axis=1) - (self._risks * gaps).sum(axis=1) ** 2
        variance = max(self._shares**2 @ seen_spread, self._shares**2 @ due_spread)
        challengers = len({candidate.name for candidate in self.candidates}) - 1
        return float(ndtri(1 - _FALSE_WINS / challengers) * np.sqrt(variance))


class ChoiceAcrossReleases(Choice):
    """Chooses by the `pairs`: what models of each release said of the next one.

    `newest` is the choice within the rows that the winner will be trained on.
    """

    def __init__(self, newest: Choice, pairs: Sequence[HeldOutAnswers]) -> None:
        self.asked, self.has_models, self._newest = newest.asked, True, newest
        self.calibration, self.is_sized = newest.calibration, newest.is_sized
        self._compare(HeldOutAnswers.pooled(pairs), newest.candidates)
        self.has_signal = newest.has_signal or self._tells(self._risks, self._sample)

    def _may_win(self, candidate: Candidate) -> bool:
        """A fall in the share of faults flatters whatever flags little, and a rise the reverse.

        So a candidate must match the blend within the newest release too, unless it follows the
        share as the blend does or is to inspect everything, whose cost no change can run up.
        """
        newest = self._newest
        is_safe = candidate.method in (BLEND, UNSIZED_BLEND, SIZE, EVERYTHING)
        return is_safe or newest.regret(candidate) <= newest.regret(newest.blend)
