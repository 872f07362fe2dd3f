"""`wekacs mine`: a git repository to one ARFF file for each release."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wekacs.base.shell import shell_command
from wekacs.cli import options
from wekacs.cli.console import err
from wekacs.cli.console import out as console
from wekacs.documents.blocks import TableBlock
from wekacs.mining.request import MiningRequest

if TYPE_CHECKING:
    from wekacs.mining.run import MiningOutcome


def mine(
    repository: Annotated[
        Path, typer.Argument(metavar="REPOSITORY", help="A git repository, or a folder in one.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")] = Path(
        "releases"
    ),
    window: Annotated[
        int,
        typer.Option(metavar="DAYS", help="How long after a release a fix makes a file faulty."),
    ] = MiningRequest.window,
    tags: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="The releases, by name or by a pattern such as 'v*.0'. Default: every tag that "
            "is a version, but no pre-release.",
        ),
    ] = None,
    spaced: Annotated[
        bool,
        typer.Option(
            "--spaced",
            help="Keep only labelled releases that are a window apart: those that advise uses.",
        ),
    ] = False,
    paths: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Only these folders, files or patterns such as '*.c'."),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Not these folders, files or patterns.")
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Do not leave out: tests, vendored, generated."),
    ] = None,
    fix_pattern: Annotated[
        str | None,
        typer.Option(
            metavar="REGEX",
            help="What marks a fix, anywhere in its message and in any case. Default: words such "
            "as fix and bug, unless they are about typos, docs or tests.",
        ),
    ] = None,
    fix_commits: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Instead: the fixes' hashes, one a line.")
    ] = None,
    max_fix_files: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="A commit that edits more source files is no fix, unless it is listed.",
        ),
    ] = MiningRequest.max_fix_files,
    project: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The project's name. Default: the repository's folder."),
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Make an ARFF file of each release in git, and of HEAD.

    A row is a source file, with its size, its complexity and its history up to the release. It is
    faulty if a fix touched it within the window after the release. The repository is only read.

    \b
    Example:
      wekacs mine path/to/clone --out releases
    """
    from wekacs.base.progress import ProgressBars
    from wekacs.mining import run

    request = MiningRequest(
        repository.expanduser(),
        out.expanduser(),
        window=window,
        tags=tags or (),
        spaced=spaced,
        paths=paths or (),
        exclude=exclude or (),
        also=also or (),
        fix_pattern=fix_pattern,
        fix_commits=fix_commits and fix_commits.expanduser(),
        max_fix_files=max_fix_files,
        project=project,
        jobs=jobs,
    )
    with ProgressBars(err.console) as bars:
        outcome = run.mine(request, bars.update)
    _print_outcome(outcome, request)


def _print_outcome(outcome: "MiningOutcome", request: MiningRequest) -> None:
    from wekacs.base.words import in_words
    from wekacs.mining.table import day_of

    rows = []
    for name, table in outcome.tables.items():
        files, lines = len(table.codes), sum(code.loc for code in table.codes.values())
        faulty = "not known yet"
        if table.faulty is not None:
            faulty = f"{len(table.faulty):,} ({len(table.faulty) / files:.0%})"
        rows.append((name, day_of(table.time), f"{files:,}", f"{lines:,.0f}", faulty))
    headings = ("Release", "Date", "Files", "Lines", "Faulty")
    console.show([TableBlock.of_rows(headings, rows, numbers=("Files", "Lines"))])
    console.print(
        f"\nFixes to source files: {outcome.fixes:,} of {outcome.commits:,} commits. A file is "
        f"faulty if one touched it within {request.window} days, which is only a proxy."
    )
    if outcome.sweeping:
        console.print(f"Not taken for fixes, as over --max-fix-files: {outcome.sweeping:,}.")
    if (apart := len(outcome.apart)) < (labelled := len(outcome.labelled)):
        console.print(
            f"Where releases are within {request.window} days of each other, one fix labels both. "
            f"So wekacs advise uses only {apart:,} of the {labelled:,} with labels, and "
            "next-release trains only on closed windows. For any other study, mine with --spaced."
        )
    if outcome.other_tags:
        console.print(f"Tags not taken for releases: {in_words(outcome.other_tags)}.")
    if kinds := [f"{count:,} {kind}" for kind, count in outcome.left_out.items() if count]:
        console.print(f"Files left out of HEAD, unless --also names them: {in_words(kinds)}.")
    if outcome.removed:
        stale = in_words([path.name for path in outcome.removed])
        console.print(f"Removed, as left over from an earlier mining: {stale}.")
    console.print(f"Wrote {len(outcome.tables)} files to {request.out}.")
    if any(table.faulty for table in outcome.apart):
        advise = ["wekacs", "advise", str(request.out), "--cost-ratio", "10"]
        console.print(f"Next: {shell_command([*advise, '--out', 'model.wekacs'])}")
