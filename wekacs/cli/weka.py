"""`wekacs weka`."""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Annotated

import typer

from wekacs.cli import options
from wekacs.cli.interruption import handling

# Everything after CLASS is Weka's, -h and -- included.
CONTEXT = {"allow_interspersed_args": False}
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def weka(
    class_name: Annotated[
        str, typer.Argument(metavar="CLASS", help="A Weka class. Its package may be left out.")
    ],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="ARGS...", help="Passed on unchanged.")
    ] = None,
    weka_version: options.WekaVersion = None,
    weka_jar: options.WekaJar = None,
) -> None:
    """Run Weka's own command line.

    The same as `java CLASS ARGS...` with Weka on the class path. --weka and --weka-jar go
    before CLASS. The exit status is 1 where Weka reports a failure.

    \b
    Example:
      wekacs weka weka.classifiers.trees.J48 -t cm1.arff -x 10 -s 1
    """
    from wekacs.bridge.command import Complaints, weka_command
    from wekacs.bridge.install.settings import locale_for_java

    options.use_weka(weka_jar, weka_version)
    command = weka_command(class_name, arguments or [])
    complaints = Complaints(arguments or [])
    with contextlib.ExitStack() as stack:
        for ending in _ENDING_SIGNALS:
            stack.enter_context(handling(ending, lambda number, _: sys.exit(128 + number)))
        environment = {**os.environ, **locale_for_java()}
        java = stack.enter_context(
            subprocess.Popen(command, env=environment, stderr=subprocess.PIPE)
        )
        stack.callback(java.kill)
        for line in java.stderr or ():
            if complaints.note(line.decode(errors="replace")):
                sys.stderr.buffer.write(line)
                sys.stderr.flush()
        status = java.wait()
    if complaints.missing_class:
        raise complaints.missing_class
    # As a shell reports a process that a signal ended.
    raise typer.Exit(128 - status if status < 0 else status or int(complaints.has_failed))
