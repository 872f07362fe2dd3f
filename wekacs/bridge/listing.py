"""What can be run, and what Weka says of each scheme."""

from dataclasses import dataclass

from wekacs.bridge.calls import java_errors
from wekacs.bridge.families import CLASSIFIERS, FAMILIES
from wekacs.bridge.jvm import start
from wekacs.bridge.schemes import Scheme, members, predicts

KINDS = ("learner", "regressor", *(family.noun for family in FAMILIES[1:]))


@dataclass(frozen=True)
class ListedClass:
    """`name` is the shortest that tells it from others of its family. `package` may be empty."""

    name: str
    class_name: str
    kinds: tuple[str, ...]
    package: str


@dataclass(frozen=True)
class Help:
    """`options` has each option's synopsis and description, in Weka's words."""

    about: str
    options: list[tuple[str, str]]
    defaults: Scheme


def entries() -> list[ListedClass]:
    owners = {name: each.name for each in start().usable_packages for name in each.classes}
    found = []
    for family in FAMILIES:
        names = members(family)
        for name in names:
            kinds = predicts(name) if family is CLASSIFIERS else (family.noun,)
            found.append(ListedClass(_shortest(name, names), name, kinds, owners.get(name, "")))
    return sorted(found, key=lambda entry: entry.name.casefold())


def help_of(class_name: str) -> Help:
    made = Scheme(class_name).create()
    with java_errors("list the options"):
        about = str(made.globalInfo()) if hasattr(made, "globalInfo") else ""
        listed = made.listOptions() if hasattr(made, "listOptions") else ()
        options = [(str(each.synopsis()), str(each.description())) for each in listed]
    return Help(about, options, Scheme.of(made))


def _shortest(name: str, among: list[str]) -> str:
    parts = name.split(".")
    endings = (".".join(parts[-count:]) for count in range(1, len(parts)))
    unique = (end for end in endings if sum(each.endswith(f".{end}") for each in among) == 1)
    return next(unique, name)
