"""What is missing from a study's figures, or not what it seems."""

import numpy as np

from wekacs.analysis.frames import KEYS
from wekacs.base.words import in_words
from wekacs.data.finding import Finding
from wekacs.documents.blocks import Block, CodeBlock, Notice, Passage
from wekacs.documents.wording import count, number
from wekacs.measures.numbers import IN_UNITS_OF_THE_CLASS
from wekacs.report.averages import means_by
from wekacs.report.findings import Findings
from wekacs.study.store.records import Details

_MOST_NAMED = 3
_UNLIKE_SCALES = 10


def cautions(found: Findings) -> list[str]:
    study, notes = found.study, []
    if study.partial:
        done, planned = len(found.finished), study.planned
        notes.append(f"This study is partial: {done:,} of {planned:,} evaluations are done.")
    if len(study.failures):
        notes.append(f"{count(len(study.failures), 'evaluation')} failed.")
    for each in dict.fromkeys([found, found.leading]):
        if unused := len(each.finished) - len(each.folds):
            notes.append(
                f"{each.question.noun.capitalize()}s are compared on the folds that they all "
                f"have, which leaves out {count(unused, 'result')}."
            )
        if unranked := set(each.finished[each.by].unique()) - set(each.folds[each.by].unique()):
            notes.append(f"Too few results to rank: {in_words(sorted(unranked))}.")
    if study.predicts_numbers and len(found.folds):
        notes += [*_unclassified(found), *_unlike_scales(found)]
    return [*notes, *_sets_without_a_value(found), *study.details.cautions]


def _unclassified(found: Findings) -> list[str]:
    shares = found.folds.groupby("learner", sort=False)["unclassified"].mean()
    return [
        f"{learner} gave no number for {share:.3g}% of the test rows. As in Weka, its errors are "
        "over the others."
        for learner, share in shares[shares > 0].items()
    ]


def _unlike_scales(found: Findings) -> list[str]:
    errors = found.folds.groupby("dataset")[found.measure].mean()
    if found.measure in IN_UNITS_OF_THE_CLASS and errors.max() > _UNLIKE_SCALES * errors.min():
        return [
            f"{found.question.label} is in the units of each set's class, so {errors.idxmax()} "
            f"weighs far more in the means than {errors.idxmin()}. The measures rae and rrse have "
            "no unit."
        ]
    return []


def _sets_without_a_value(found: Findings) -> list[str]:
    defined = found.folds.groupby("dataset", sort=False)[found.measure].count()
    names = list(defined.index[defined == 0])
    if not 0 < len(names) < len(defined):
        return []
    return [
        f"{found.question.label} has no value on {in_words(names)}, so the ranking is over "
        f"{len(defined) - len(names)} of the {len(defined)} data sets."
    ]


def stored_findings(details: Details) -> list[Finding]:
    """What the checks of the columns found. Sets that agree share one."""
    alike: dict[str, list[Finding]] = {}
    for finding in (Finding(**each) for each in details.findings):
        alike.setdefault(str(finding._replace(dataset="")), []).append(finding)
    return [
        group[0]._replace(dataset=in_words(each.dataset for each in group))
        for group in alike.values()
    ]


def finding_block(finding: Finding) -> Block:
    remedies = "\n".join(f"{purpose}: {options}" for purpose, options in finding.remedies)
    notice = Notice(finding.reason, f"In {finding.dataset}, {finding.claim}.")
    return Passage([notice, Passage([CodeBlock(remedies)])] if remedies else [notice])


def undefined_folds(found: Findings) -> str | None:
    ranking = found.ranking
    short = ranking[ranking["defined"] < ranking["folds"]].sort_values("defined", kind="stable")
    if short.empty or not (_could_swap(found) or _pooled_order_differs(found)):
        return None
    lacks = [
        f"{folds - defined:,} of {folds:,} {found.counted}s for {name}"
        for name, defined, folds in short[["defined", "folds"]].itertuples()
    ]
    if len(lacks) > _MOST_NAMED:
        lacks[_MOST_NAMED - 1 :] = [f"no more than that for {len(lacks) - _MOST_NAMED + 1} others"]
    question = found.question
    text = f"{question.label} is undefined in {in_words(lacks)}, which could change the ranking."
    pooled = ranking["pooled"].dropna().sort_values(ascending=not question.higher_is_better)
    if len(pooled) and found.runs_have_folds:
        text += f" Pooled, the {question.best} is {pooled.index[0]}, at {number(pooled.iloc[0])}."
    return text


def _could_swap(found: Findings) -> bool:
    """Whether values like those seen, where one contender has none and another has, would."""
    folds, measure = found.folds, found.measure
    varied = {"learner", "technique"} if found.by == "method" else {found.by}
    same_fold = folds.groupby([key for key in KEYS if key not in varied], dropna=False)[measure]
    one_sided = folds[measure].isna() & (same_fold.transform("count") > 0)
    filled = folds[["dataset", found.by]].assign(
        low=folds[measure].mask(one_sided, folds[measure].min()),
        high=folds[measure].mask(one_sided, folds[measure].max()),
    )
    low, high = means_by(filled, [found.by], ["low", "high"]).to_numpy().T
    overlaps = (low[:, None] <= high) & (high[:, None] >= low) & ~np.eye(len(low), dtype=bool)
    return bool(overlaps[high > low].any())


def _pooled_order_differs(found: Findings) -> bool:
    pooled = found.ranking["pooled"][found.contenders].dropna()
    return not (-pooled if found.question.higher_is_better else pooled).is_monotonic_increasing
