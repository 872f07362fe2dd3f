"""`wekacs plugin`: the package for Weka's Explorer, Experimenter and command line."""

from pathlib import Path
from typing import Annotated

import typer

from wekacs.cli.command import Command
from wekacs.cli.console import out

app = typer.Typer(
    help="Add the techniques to Weka's own GUI and command line.",
    no_args_is_help=True,
)


@app.command(cls=Command)
def build(
    path: Annotated[Path, typer.Option("--out", metavar="ZIP", help="The file to write.")] = Path(
        "wekacs.zip"
    ),
) -> None:
    """Write the Weka package as a zip, for Weka's package manager."""
    from wekacs.bridge.install.plugin import write_package

    write_package(path)
    out.print(f"Wrote {path}. In Weka, choose Tools > Package manager > File/URL to install it.")


@app.command()
def install() -> None:
    """Install the Weka package into WEKA_HOME (by default ~/wekafiles)."""
    from wekacs.bridge.install.plugin import install_package

    out.print(f"Installed into {install_package()}. Restart Weka if it is running.")
