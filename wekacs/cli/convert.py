"""`wekacs convert`: any table to ARFF, CSV or TSV."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from wekacs.base.errors import DataWarning, warn
from wekacs.cli import options
from wekacs.cli.console import err
from wekacs.cli.flags import with_flags
from wekacs.options.read import CommonReadOptions


@with_flags
def convert(
    source: Annotated[
        str, typer.Argument(metavar="IN", help="A file, a catalogue name, or - for standard input.")
    ],
    destination: Annotated[
        str,
        typer.Argument(
            metavar="OUT",
            help="An .arff, .csv or .tsv file, with or without .gz, .bz2, .xz or .zip; "
            "- for standard output.",
        ),
    ],
    sparse: Annotated[
        bool | None,
        typer.Option("--sparse/--dense", help="The form of ARFF rows. Default: as they were."),
    ] = None,
    file_format: Annotated[
        str | None,
        typer.Option("--format", metavar="arff|csv|tsv", help="Default: OUT's extension, or arff."),
    ] = None,
    numeric_class: Annotated[
        bool,
        typer.Option(
            "--numeric-class", help="In ARFF, declare a class such as 0 and 1 numeric, not nominal."
        ),
    ] = False,
    **reading: Unpack[CommonReadOptions],
) -> None:
    """Convert a table to ARFF, CSV or TSV.

    \b
    Example:
      wekacs convert django-4.2 modules.csv
    """
    from wekacs.data import read, write
    from wekacs.data.formats.weka_notes import weka_notes
    from wekacs.data.writing import choose_format

    file_format = choose_format(destination, file_format)
    options.check_outputs([source], [] if destination == "-" else [Path(destination).expanduser()])
    data = read(source, **reading)
    write(data, destination, sparse=sparse, format=file_format, numeric_class=numeric_class)
    if data.credit:
        err.print(f"Credit for {data.name}: {data.credit}.")
    if data.identifiers:
        err.print(f"Written, though not to be learned from: {', '.join(data.identifiers)}.")
    where = "standard output" if destination == "-" else destination
    err.print(f"Wrote {len(data)} rows and {len(data.frame.columns)} columns to {where}.")
    err.print(f"The class column is {data.target!r}.")
    for note in weka_notes(data, file_format, numeric_class):
        warn(DataWarning, note)
