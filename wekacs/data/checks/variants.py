"""Labels of a column that differ only in how they were typed."""

from collections.abc import Iterable, Iterator

from wekacs.base.words import in_words
from wekacs.data.checks.columns import View
from wekacs.data.checks.finding import Finding, options
from wekacs.data.classes import spellings
from wekacs.data.kinds import kind_of

_MOST_GROUPS = 3


def check(view: View, apart_from: Iterable[str]) -> Iterator[Finding]:
    data = view.data
    skipped = {*apart_from, *data.roles.vouched_for()}
    for name, column in view.learned.items():
        if name in skipped or kind_of(column) != "nominal":
            continue
        if groups := [group for group in spellings(column) if len(group) > 1]:
            spelt = [in_words([repr(label) for label in group]) for group in groups]
            more = ", and more" if len(groups) > _MOST_GROUPS else ""
            yield Finding(
                "variants",
                data.name,
                [name],
                f"column {name!r} has the labels {', and also '.join(spelt[:_MOST_GROUPS])}{more}",
                "They are learned as different labels, as in Weka. If they are one, correct the "
                "file.",
                [
                    ("To leave the column out", options(ignore=[name])),
                    ("If they do differ", options(keep=[name])),
                ],
            )
