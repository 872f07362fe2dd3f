"""`wekacs convert`: between ARFF, CSV and TSV."""

from typing import Annotated

import typer

from wekacs.cli import data_options
from wekacs.cli.console import err


def convert(
    source: Annotated[
        str, typer.Argument(metavar="IN", help="A file, a catalogue name, or - for standard input.")
    ],
    destination: Annotated[
        str,
        typer.Argument(
            metavar="OUT", help="An .arff, .csv or .tsv file, .gz or not; - for standard output."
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
    target: data_options.Target = None,
    ignore: data_options.Ignore = None,
    nominal: data_options.Nominal = None,
    keep: data_options.Keep = None,
    missing: data_options.Missing = None,
    decimal: data_options.Decimal = None,
    encoding: data_options.Encoding = None,
    drop_duplicates: data_options.DropDuplicates = False,
    drop_conflicts: data_options.DropConflicts = False,
) -> None:
    """Convert between ARFF, CSV and TSV."""
    from wekacs.data import read, write

    data = read(
        source,
        target=target,
        ignore=ignore,
        nominal=nominal,
        keep=keep,
        missing=missing,
        decimal=decimal,
        encoding=encoding,
        drop_duplicates=drop_duplicates,
        drop_conflicts=drop_conflicts,
    )
    write(data, destination, sparse=sparse, format=file_format)
    if data.credit:
        err.print(f"Credit for {data.name}: {data.credit}.")
    if data.identifiers:
        err.print(f"Written, though not to be learned from: {', '.join(data.identifiers)}.")
    where = "standard output" if destination == "-" else destination
    err.print(f"Wrote {len(data)} rows and {len(data.frame.columns)} columns to {where}.")
    err.print(f"The class column is {data.target!r}.")
