"""What the advice costs on outer folds, beside RUS over J48 and two scikit-learn peers.

    python scripts/bench_advice.py [DATA...] [--seed N]    the costs; by default the NASA sets
    python scripts/bench_advice.py --speed                 the time for 2,000 rows
    python scripts/bench_advice.py --growth [ROWS]         the time for 100,000 rows against 10,000

Exits with 1 if the NASA sets, the time or its growth miss their target.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV

import wekacs
from wekacs.advice.asked_costs import AskedCosts
from wekacs.advice.candidates import POLICIES, Candidate, trained_candidates
from wekacs.advice.choice import Choice
from wekacs.advice.trials import Trainer
from wekacs.costs import positive_class
from wekacs.data import catalogue
from wekacs.data.sample import Sample

RATIOS = (10.0, 25.0, 50.0)
FOLDS = 5
BASELINE = "rus over j48"
LEAST_GAIN = 0.06
MOST_SECONDS = 60
MOST_GROWTH = 15

Flags = Iterator[tuple[str, float, np.ndarray]]


class RememberingForest(RandomForestClassifier):
    """Grows the forest of a training set once, however many ratios are tuned on it."""

    grown: dict[bytes, dict[str, object]] = {}  # noqa: RUF012

    def fit(self, X: np.ndarray, y: np.ndarray) -> "RememberingForest":
        key = X.tobytes() + y.tobytes()
        if key not in self.grown:
            self.grown[key] = dict(vars(super().fit(X, y)))
        vars(self).update(self.grown[key])
        return self


def cost(actual: np.ndarray, flagged: np.ndarray, ratio: float) -> float:
    return float(np.where(flagged, 1 - actual, ratio * actual).sum())


def ours(trainer: Trainer, training: Sample, test: Sample) -> Flags:
    """Advisor's own steps, with the fits that do not depend on the ratio made once."""
    inner, outer = trainer.trials(
        [trainer.splits(training, FOLDS, trainer.seed), [(training, test)]]
    )
    for ratio in RATIOS:
        asked = replace(trainer.asked, span=(ratio, ratio))
        choice = Choice(asked, training, inner)
        entrants = {"Advisor": choice.winner, "Advisor's best single tree": choice.tree}
        fixed = [("rus", "j48"), ("rus", "rf100"), ("threshold", "rf100")]
        for one in (*(Candidate(*pair, ratio) for pair in fixed), POLICIES[0]):
            entrants[one.name] = one
        for name, candidate in entrants.items():
            yield name, ratio, choice.labels(candidate, outer) == asked.positive


def peers(X: np.ndarray, y: np.ndarray, new: np.ndarray) -> Flags:
    RememberingForest.grown.clear()
    balanced = BalancedRandomForestClassifier(random_state=1).fit(X, y).predict_proba(new)[:, 1]
    # The forest learns from even classes, so its odds are first brought back to the data's.
    risks = balanced * y.mean() / (balanced * y.mean() + (1 - balanced) * (1 - y.mean()))
    for ratio in RATIOS:
        scorer = make_scorer(cost, greater_is_better=False, ratio=ratio)
        tuned = TunedThresholdClassifierCV(RememberingForest(random_state=1), scoring=scorer)
        yield "TunedThresholdClassifierCV", ratio, tuned.fit(X, y).predict(new) == 1
        yield "BalancedRandomForest, cost threshold", ratio, risks > 1 / (1 + ratio)
        yield "BalancedRandomForest, as it comes", ratio, balanced > 0.5


def costs_on(name: str, seed: int) -> Iterator[tuple[str, str, float, float]]:
    data = wekacs.read(name)
    sample = Sample.of(data).labelled()
    labels = sample.table.header.target.labels
    positive = positive_class(labels, sample.class_weights()).at
    each = [AskedCosts(labels, positive, (ratio, ratio)) for ratio in RATIOS]
    candidates = dict.fromkeys(one for asked in each for one in trained_candidates(asked))
    trainer = Trainer(each[0], list(candidates))
    X = pd.get_dummies(data.X).to_numpy(np.float64)
    for training, test in trainer.splits(sample, FOLDS, seed):
        known, actual = ((part.labels == positive) * 1 for part in (training, test))
        flags = [*ours(trainer, training, test), *peers(X[training.rows], known, X[test.rows])]
        for method, ratio, flagged in flags:
            yield data.name, method, ratio, cost(actual, flagged, ratio) / len(sample)


def compare_costs(names: list[str], seed: int) -> bool:
    rows = [row for name in names or catalogue.names("seliya2011") for row in costs_on(name, seed)]
    parts = pd.DataFrame(rows, columns=["data", "method", "ratio", "cost"])
    costs = parts.groupby(["method", "data", "ratio"])["cost"].sum()
    table = costs.groupby(["method", "ratio"]).mean().unstack()
    table["mean"] = table.mean(axis=1)
    table[f"below {BASELINE}"] = gains = 1 - table["mean"] / table["mean"][BASELINE]
    table = table.sort_values("mean")
    by_set = costs.groupby(["method", "data"]).mean().unstack().loc[table.index]
    print(f"Cost per example on {FOLDS} outer folds of seed {seed}")
    print(table.round(3).to_string(), by_set.round(3).to_string(), sep="\n\n")
    return bool(names) or gains["Advisor"] >= LEAST_GAIN


def time_advice() -> bool:
    started = time.perf_counter()
    data = wekacs.read("kc1").take(np.arange(2000))
    wekacs.Advisor(cost="10..50", n_jobs=2).fit(data.X, data.y)
    seconds = time.perf_counter() - started
    print(f"Advice for 10..50 on 2,000 rows, two threads, Java's start included: {seconds:.1f} s")
    return seconds < MOST_SECONDS


def made_up_modules(rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """15 skewed metrics that go with size, as real ones do, and about one faulty module in six."""
    random = np.random.default_rng(1)
    size, own = random.normal(size=(rows, 1)), random.normal(size=(rows, 15))
    metrics = np.exp(2 + 0.8 * size + 0.6 * own)
    metrics[:, :10], metrics[:, 10:] = metrics[:, :10].round(), metrics[:, 10:].round(2)
    log_odds = -2 + 0.9 * size[:, 0] + 0.5 * own[:, 0] + 0.4 * own[:, 1] * own[:, 12]
    faulty = random.logistic(size=rows) < log_odds
    return pd.DataFrame(metrics).add_prefix("metric"), np.where(faulty, "fp", "nfp")


def time_growth(most_rows: int) -> bool:
    seconds = []
    # The first only warms Java up, which would otherwise flatter the ratio.
    for rows in (2000, most_rows // 10, most_rows):
        X, y = made_up_modules(rows)
        started, used = time.perf_counter(), time.process_time()
        advice = wekacs.Advisor(cost=10, n_jobs=2).fit(X, y).advice_
        seconds.append((time.perf_counter() - started, time.process_time() - used))
        clock, processor = seconds[-1]
        said = f"{rows:,} x 15: {clock:.1f} s, {processor:.1f} s of processor time"
        print(f"{said}; {advice.choice}, or a tree of {advice.tree_leaves} leaves", flush=True)
    clock, processor = np.divide(seconds[2], seconds[1])
    print(f"Ten times the rows take {clock:.1f} times as long, {processor:.1f} in processor time")
    return bool(clock <= MOST_GROWTH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", nargs="*")
    parser.add_argument("--seed", type=int, default=2, help="of the outer folds")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--growth", type=int, nargs="?", const=100_000, metavar="ROWS")
    given = parser.parse_args()
    if given.growth:
        sys.exit(0 if time_growth(given.growth) else 1)
    sys.exit(0 if (time_advice() if given.speed else compare_costs(given.data, given.seed)) else 1)


if __name__ == "__main__":
    main()
