"""Score each release with a model of the one before it, or of all the earlier ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wekacs.base.errors import UsageError, unknown_name
from wekacs.base.words import in_words
from wekacs.data.mined import warn_of_shared_fixes
from wekacs.validation.across_sets import AcrossSets, Transfer
from wekacs.validation.projects import in_release_order, project_of
from wekacs.validation.validation import Subject

_SOURCES = {"previous": "the previous release", "all": "all earlier releases"}


@dataclass(frozen=True)
class NextRelease(AcrossSets):
    """The user's sets that show no project are taken for releases of one."""

    sources: str = "previous"

    name = "next-release"
    valid_test = (
        "Releases are no resamples, so the corrected t-test does not apply, and those of one "
        "project share modules. The valid test is Wilcoxon's over projects, each counted once."
    )

    def __post_init__(self) -> None:
        if self.sources not in _SOURCES:
            raise unknown_name("kind of next-release", self.sources, _SOURCES)

    def __str__(self) -> str:
        return f"training on {_SOURCES[self.sources]}"

    def project(self, subject: Subject) -> str:
        is_catalogued = subject.data.credit is not None
        return project_of(subject) or (subject.name if is_catalogued else "unnamed")

    def groups(self, sets: Sequence[Subject]) -> list[list[Subject]]:
        return [in_release_order(each) for each in self.projects(sets).values() if len(each) > 1]

    def transfers(self, group: Sequence[Subject]) -> Iterator[Transfer]:
        for at in range(1, len(group)):
            sources = group[:at] if self.sources == "all" else group[at - 1 : at]
            yield Transfer(sources, [group[at]], ", ".join(each.name for each in sources))

    def check(self, sets: Sequence[Subject]) -> list[str]:
        if not (groups := self.groups(sets)):
            raise UsageError(
                "next-release needs two releases of one project, and no two of "
                f"{in_words([each.name for each in sets])} are. A TOML study can give each file's "
                "project and release."
            )
        for group in groups:
            warn_of_shared_fixes([each.data for each in group])
        notes = [
            f"The releases, oldest first: {', '.join(each.name for each in group)}."
            for group in groups
            if group[0].data.release is None
        ]
        if alone := [each[0].name for each in self.projects(sets).values() if len(each) == 1]:
            notes.append(f"Not used, as their project has no other release: {', '.join(alone)}.")
        return [*notes, *super().check(sets)]
