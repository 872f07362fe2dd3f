"""Weka's own command line, in a Java process of its own."""

from collections.abc import Sequence

from wekacs.bridge.schemes import classes_in
from wekacs.bridge.settings import Settings
from wekacs.errors import UsageError, unknown_name


def weka_command(class_name: str, arguments: Sequence[str]) -> list[str]:
    """The command that runs a class, whose package may be left out, with these arguments."""
    settings = Settings.from_environment()
    settings.check()
    java = settings.java_command()
    known = classes_in(settings, "weka.")
    ending = "." + class_name.removeprefix(".")
    matches = [class_name] if class_name in known else [n for n in known if n.endswith(ending)]
    if len(matches) > 1:
        raise UsageError(f"The class {class_name!r} could be {' or '.join(matches)}.")
    if settings.loads_packages():
        # weka.Run loads the packages, and finds the classes that only they have.
        return [*java, *(matches or ["weka.Run", class_name]), *arguments]
    if not matches:
        choices = known if "." in class_name else [name.rpartition(".")[2] for name in known]
        error = str(unknown_name("class", class_name, choices)).partition(" Choose from")[0]
        raise UsageError(f"{error} If an installed package has it, set WEKACS_PACKAGES=true.")
    return [*java, "-Dweka.packageManager.loadPackages=false", *matches, *arguments]
