"""`wekacs reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from wekacs.cli import options
from wekacs.cli.compare import SOME_FAILED
from wekacs.cli.console import out as console


def reproduce(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="seliya2011 or liu2006.")],
    datasets: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Only these of the paper's data sets. Default: all."),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Repetitions of 10 folds. Default: the paper's, 10 or 5."),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="One run on the smaller sets, in a minute or two.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder for results. A study in it is resumed. Default: results/PAPER.",
        ),
    ] = None,
    jobs: options.Jobs = None,
    engine: options.Engine = None,
    scheduler: options.Scheduler = None,
    weka_version: options.WekaVersion = None,
    weka_jar: options.WekaJar = None,
) -> None:
    """Rerun a paper's study and test its claims.

    Fetches the data, runs the protocol of Seliya and Khoshgoftaar (2011) or Liu and Zhou (2006),
    and writes report.html with our figures beside the published ones. A full study is long; stop
    it at any time, and the same command goes on. Exits with 1 if some evaluations failed.

    \b
    Example:
      wekacs reproduce liu2006 --quick
    """
    from wekacs.comparison import warn_of_failures
    from wekacs.papers import run

    chosen = run.paper_named(paper)
    options.use_weka(weka_jar, weka_version)
    out = out or Path("results", chosen.name)
    done = run.reproduce(
        chosen,
        out,
        datasets=datasets,
        runs=runs,
        quick=quick,
        jobs=jobs,
        engine=engine or "auto",
        scheduler=scheduler,
    )
    page = done.write()
    for study in done.studies:
        warn_of_failures(study)
    console.print()
    console.show(done.summary())
    console.print(f"\nWrote {out / 'folds.csv'} and {out / page.name}.")
    if any(len(study.failures) for study in done.studies):
        raise typer.Exit(SOME_FAILED)
