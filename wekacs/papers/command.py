"""The command that a reproduction stores with its plan, which is also how it is recognised."""

import re
import shlex
from collections.abc import Sequence

from wekacs.bridge.settings import Settings
from wekacs.study import Study

# A shell ignores this, and it tells the study of the other learners from the main one.
OTHERS_REMARK = "  # its other learners"


def spell(paper: str, datasets: Sequence[str], runs: int | None, quick: bool, out: str) -> str:
    words = ["wekacs", "reproduce", paper, *(["--quick"] if quick else [])]
    options = {
        "--datasets": ",".join(datasets),
        "--runs": runs,
        "--weka-jar": Settings.from_environment().weka_jar,
        "--out": out,
    }
    for flag, value in options.items():
        words += [flag, str(value)] if value else []
    return shlex.join(words)


def paper_of(study: Study) -> str | None:
    """The paper that `study` reproduces, if any."""
    match = re.match(r"wekacs reproduce (\w+)", study.commands[0])
    return match[1] if match and not is_of_other_learners(study) else None


def is_of_other_learners(study: Study) -> bool:
    return study.commands[0].endswith(OTHERS_REMARK)


def is_quick(study: Study) -> bool:
    return study.commands[0].split()[3:4] == ["--quick"]
