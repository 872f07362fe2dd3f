"""Options that several commands share, so that each has one name and one meaning."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
import typer.core

from wekacs.errors import UsageError

COST_RATIO_FLAGS = ("--cost-ratio", "--cost-ratios")
LEARNER_HELP = (
    'j48, rf100, a Weka class with options such as "NaiveBayes -K", or module:Class. Steps go in '
    "front, as in log+cfs+j48."
)

CostRatio = Annotated[
    str | None,
    typer.Option(
        *COST_RATIO_FLAGS, metavar="RATIO", help="How many false alarms one missed positive costs."
    ),
]
CostMatrixText = Annotated[
    str | None,
    typer.Option(
        "--cost-matrix",
        metavar="MATRIX",
        help='Instead of a ratio: Weka\'s inline matrix such as "[0 1; 10 0]" (a row for each '
        'actual class, in the order of the labels), a .cost file, or costs by name: "fp=10,nfp=1".',
    ),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="The seed of techniques and learners. Default: 1.")
]
Measure = Annotated[
    str | None,
    typer.Option(
        "--measure",
        metavar="NAME",
        help="What to rank by, such as cost, auc, mcc or popt. Default: as the study was run; else "
        "cost, or auc without costs, or accuracy without a positive class.",
    ),
]
By = Annotated[
    str | None,
    typer.Option(
        "--by",
        metavar="technique|learner|method",
        help="What to rank. A method is a learner with a technique. Default: as the study was "
        "run, or else whatever it has several of.",
    ),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="Threads. Default: one a core.")
]
Engine = Annotated[
    str | None,
    typer.Option(
        metavar="auto|weka",
        help="auto grows the same trees faster where it can; weka always runs stock Weka. "
        "Default: auto.",
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
WekaVersion = Annotated[
    str | None,
    typer.Option(
        "--weka",
        metavar="VERSION",
        help="Use this Weka instead of the bundled one, such as 3.6.14, or 3.8 for the last of "
        "that line. It is downloaded once.",
    ),
]
WekaJar = Annotated[
    Path | None,
    typer.Option(
        metavar="PATH", help="Use this jar of Weka 3.6 to 3.9 instead of the bundled one."
    ),
]


def use_weka(jar: Path | None, version: str | None = None) -> None:
    """Apply --weka-jar or --weka, and keep what Weka prints out of the command's results."""
    from wekacs.bridge import jvm

    jvm.print_to_standard_error()
    if jar is not None or version is not None:
        jvm.configure(weka_jar=jar, weka=version)


def one_cost(ratio: str | None, matrix: str | None) -> float | str | None:
    """The cost that --cost-ratio or --cost-matrix gives, if either does."""
    from wekacs.costs import checked_ratio

    if ratio is not None and matrix is not None:
        raise UsageError("Give --cost-ratio or --cost-matrix, not both.")
    return matrix if ratio is None else checked_ratio(ratio)


def check_outputs(inputs: Sequence[object], outputs: Sequence[Path | None]) -> None:
    """Refuse to write over `inputs`, the Weka jar or a module of the user's that was imported."""
    from wekacs.bridge.install.settings import Settings
    from wekacs.data import overwriting
    from wekacs.user_code import imported_files

    jar = Settings.from_environment().weka_jar
    overwriting.check_outputs([*inputs, jar, *imported_files()], outputs)
