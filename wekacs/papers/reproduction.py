"""What the two reproductions share: their scope, their verdicts, and the frame of the report."""

import abc
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import pandas as pd

from wekacs.base.errors import UsageError
from wekacs.base.words import in_words
from wekacs.documents.blocks import (
    Block,
    Document,
    Notice,
    Paragraph,
    Passage,
    Section,
    TableBlock,
    Tone,
)
from wekacs.documents.wording import count
from wekacs.papers.claims import Judgement, Verdict
from wekacs.papers.protocol import FOLDS, Protocol, mark_of
from wekacs.report import outline
from wekacs.report.experimenter import experiment_file
from wekacs.report.saving import save_report
from wekacs.report.tables import table_of
from wekacs.study import StudyResults

OTHERS_FOLDER = "other-learners"

_TONES: dict[Verdict, Tone] = {
    Verdict.HOLDS: "good",
    Verdict.FAILS: "bad",
    Verdict.UNTESTABLE: "doubtful",
}
_PLURALS = {Verdict.HOLDS: "hold", Verdict.FAILS: "do not hold"}


class Reproduction(abc.ABC):
    """A paper's study in a folder, finished or not. Each paper is a subclass."""

    name: ClassVar[str]
    authors: ClassVar[str]
    citation: ClassVar[str]
    protocol: ClassVar[Protocol]
    quick_sets: ClassVar[Sequence[str]]
    other_protocol: ClassVar[Protocol | None] = None

    def __init__(self, study: StudyResults) -> None:
        self.study = study
        self.runs = self.protocol.planned_runs(study)
        self.folds = self.protocol.finished_folds(study)
        self.datasets: list[str] = list(self.folds["dataset"].unique())

    @abc.abstractmethod
    def judge(self) -> list[Judgement]: ...

    @abc.abstractmethod
    def caveats(self) -> list[Block]:
        """How the study differs from the paper's, whatever its results."""

    @abc.abstractmethod
    def sections(self) -> list[Section]:
        """The tables and figures. At least one data set is finished."""

    @cached_property
    def judgements(self) -> list[Judgement]:
        return self.judge()

    @cached_property
    def other_study(self) -> StudyResults | None:
        wanted = set(self.other_protocol.datasets if self.other_protocol else ())
        if wanted.isdisjoint(self.study.datasets["dataset"]):
            return None
        try:
            study = StudyResults(self.study.folder / OTHERS_FOLDER)
        except UsageError:  # it has not started
            return None
        mark = mark_of(study)
        return study if mark and mark.of_other_learners else None

    @property
    def studies(self) -> list[StudyResults]:
        return [self.study, *([self.other_study] if self.other_study else [])]

    def answer(self) -> str:
        verdicts = [each.verdict for each in self.judgements]
        counts = {verdict: verdicts.count(verdict) for verdict in Verdict if verdict in verdicts}
        parts = [
            f"{number} {_PLURALS.get(verdict, verdict) if number > 1 else verdict}"
            for verdict, number in counts.items()
        ]
        scope = " These verdicts are on a part of the study." if self._is_narrowed else ""
        return f"Of the {len(verdicts)} claims, {in_words(parts)}.{scope}"

    def cautions(self) -> list[Notice]:
        """Each way in which this is not the whole study."""
        notices = []
        if self._is_narrowed or self.runs != self.protocol.runs:
            mark = mark_of(self.study)
            lead = "Quick version." if mark and mark.is_quick else "Not the full protocol."
            text = (
                f"The figures and verdicts rest on {count(len(self.datasets), 'data set')} and "
                f"{count(self.runs, 'run')} of {FOLDS} folds. The full study has "
                f"{len(self.protocol.datasets)} sets and {self.protocol.runs} runs, and may "
                "decide otherwise."
            )
            notices.append(Notice(text, lead))
        for study in self.studies:
            if study.partial:
                what = "This study" if study is self.study else "The study of the other learners"
                failed = f", and {len(study.failures):,} failed" if len(study.failures) else ""
                text = (
                    f"{len(study.folds):,} of {study.planned:,} evaluations are done{failed}. A "
                    "data set counts once all of its own are. Run the same command to go on."
                )
                notices.append(Notice(text, f"{what} is partial."))
        return notices

    def document(self) -> Document:
        claims: list[Block] = [
            Paragraph(each.evidence, f"{each.verdict.capitalize()}: {each.claim}")
            for each in self.judgements
        ]
        sections = [
            Section("Claims", claims),
            Section("How this differs from the paper", self.caveats()),
            *(self.sections() if self.datasets else []),
            Section("Rules", [self._rules()]),
            outline.failures_section(self.study),
            outline.rerun_section(self.study),
        ]
        opening: list[Block] = [*self.cautions(), Paragraph(self.citation, "The paper:")]
        return Document(f"A reproduction of {self.authors}", self.answer(), opening, sections)

    def write(self) -> Path:
        """Write report.html and the files beside it."""
        return save_report(self.document(), self.study.folder, self.other_files())

    def other_files(self) -> dict[str, bytes]:
        return experiment_file(self.study)

    def summary(self) -> list[Block]:
        blocks: list[Block] = []
        for each in self.judgements:
            claim = Paragraph(f"{each.verdict}: {each.claim}", tone=_TONES[each.verdict])
            blocks.append(Passage([claim, Passage([each.evidence])]))
        return [*blocks, Paragraph(self.answer(), tone="answer"), *self.cautions()]

    @property
    def _is_narrowed(self) -> bool:
        return len(self.datasets) < len(self.protocol.datasets) or self.runs < self.protocol.runs

    def _rules(self) -> TableBlock:
        frame = pd.DataFrame(self.judgements).astype(str)
        return table_of(
            "verdicts",
            "The rule for each claim, fixed before any result of this study was read.",
            frame[["claim", "rule", "verdict"]],
        )
