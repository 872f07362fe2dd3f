"""`wekacs compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wekacs.cli import data_options, options
from wekacs.cli.console import out as console

if TYPE_CHECKING:
    from wekacs.study import StudyResults

SOME_FAILED = 1


@data_options.reads_data
def compare(
    data: Annotated[
        list[str],
        typer.Argument(
            metavar="DATA...",
            help="Files, folders, catalogue names, groups such as jureczko, or study.toml.",
        ),
    ],
    learners: Annotated[
        list[str] | None,
        typer.Option(
            "--learners",
            "--learner",
            metavar="LIST",
            help=f"{options.LEARNER_HELP} NAME= in front names one. Default: j48.",
        ),
    ] = None,
    techniques: Annotated[
        list[str] | None,
        typer.Option(
            "--techniques",
            "--technique",
            metavar="LIST",
            help="Of those below, each with any +options, or your own as module:Class. NAME= in "
            "front names one. Default: none, weighting, balanced, threshold, rus, metacost, "
            "adacost, adac2 and csb2.",
        ),
    ] = None,
    cost_ratios: Annotated[
        list[str] | None,
        typer.Option(
            *options.COST_RATIO_FLAGS[::-1],
            metavar="LIST",
            help="How many false alarms one missed positive costs; 1..30 is every whole ratio. "
            "Default: 10,25,50.",
        ),
    ] = None,
    cost_matrix: options.CostMatrixText = None,
    validation: Annotated[
        str | None,
        typer.Option(
            metavar="SCHEME",
            help="folds, split:66, bootstrap, next-release[:all], cross-project[:pairs], "
            "time[:5][+gap=90d], or a scikit-learn splitter as module:Class. Default: folds.",
        ),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Repetitions. Default: 10; 100 of the bootstrap; 1 where nothing is drawn.",
        ),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Folds a run. Default: 10.")
    ] = None,
    test: Annotated[
        str | None,
        typer.Option(metavar="DATA", help="Train on all of DATA and score this, instead of folds."),
    ] = None,
    time: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The dates or numbers that order the rows in time."),
    ] = None,
    groups: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Each row's group, for a splitter such as GroupKFold."),
    ] = None,
    min_per_class: Annotated[
        int | None,
        typer.Option(metavar="N", help="Leave out the sets with fewer rows in some class."),
    ] = None,
    measure: options.Measure = None,
    by: options.By = None,
    effort: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Also report recall at 20% of this effort, and Popt."),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for results. A study in it is resumed.")
    ] = Path("results"),
    positive: data_options.Positive = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    engine: options.Engine = None,
    scheduler: options.Scheduler = None,
    weka_version: options.WekaVersion = None,
    weka_jar: options.WekaJar = None,
    report: Annotated[bool, typer.Option(help="Whether to write DIR/report.html.")] = True,
    **reading: Any,
) -> None:
    """Rank techniques or learners, by cost or another measure.

    Evaluates each learner and technique at each cost ratio, by default on Weka's own folds, and
    writes folds.csv and report.html. Exits with 1 if some evaluations failed.

    \b
    Example:
      wekacs compare django-4.2 --cost-ratios 10,25 --runs 1 --out results
    """
    from wekacs import comparison
    from wekacs.study.folder import EXPERIMENT, REPORT, Folder

    options.use_weka(weka_jar, weka_version)
    if report:
        Folder(out.expanduser()).check([REPORT, EXPERIMENT], [*data, test, cost_matrix])
    study = comparison.compare(
        data,
        learners=learners,
        techniques=techniques,
        cost_ratios=None if cost_ratios is None else ",".join(cost_ratios),
        cost_matrix=cost_matrix,
        validation=validation,
        runs=runs,
        folds=folds,
        test=test,
        time=time,
        groups=groups,
        min_per_class=min_per_class,
        measure=measure,
        by=by,
        positive=positive,
        effort=effort,
        seed=seed,
        out=out,
        jobs=jobs,
        engine=engine or "auto",
        scheduler=scheduler,
        report=False,
        progress=True,
        **reading,
    )
    if status := show_study(study, out, report):
        raise typer.Exit(status)


def show_study(study: "StudyResults", out: Path, report: bool) -> int:
    """Print the summary and write the report. Gives the exit status."""
    from wekacs.errors import UsageError
    from wekacs.report.summary import study_summary

    if study.folds.empty:
        raise UsageError("Every evaluation failed.")
    console.print()
    console.show(study_summary(study))
    written = [out / "folds.csv"]
    if report:
        from wekacs.report import write_report

        written.append(out / write_report(study).name)
    console.print(f"Wrote {' and '.join(map(str, written))}.")
    return SOME_FAILED if len(study.failures) else 0
