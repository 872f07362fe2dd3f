"""Short class names inside options, where Weka would not find the class by them."""

import functools
import re
from collections.abc import Sequence

from wekacs.bridge.families import SCHEME_PACKAGES
from wekacs.bridge.install.settings import Settings

_CLASS_FLAG = "-[ABEFKMSW]"
_SHORT_NAME = r'(?!weka\.)\.?[A-Za-z][\w.]*(?![^\s"\\])'
# BayesNet's searches share their names with a learner and with each other.
_NOT_SCHEMES = "weka.classifiers.bayes.net.search."


def spelt_out(words: Sequence[str], settings: Settings) -> list[str]:
    """These options, with each such name that follows a flag in full, also within quotes."""

    def full(found: re.Match[str]) -> str:
        return found[1] + _for_weka(found[2], settings)

    spelt = []
    for before, word in zip(["", *words], words, strict=False):
        first = "^|" if re.fullmatch(_CLASS_FLAG, before) else ""
        spelt.append(re.sub(rf'({first}\s{_CLASS_FLAG}\s+\\*"?)({_SHORT_NAME})', full, word))
    return spelt


def schemes_called(name: str, settings: Settings) -> list[str]:
    return [full for full in _schemes(settings) if full.endswith("." + name.removeprefix("."))]


@functools.cache
def _for_weka(name: str, settings: Settings) -> str:
    matches = schemes_called(name, settings)
    # A Weka that searches goes by the last letters, so to it Logistic could be SimpleLogistic.
    is_unique = sum(full.endswith(name) for full in _schemes(settings)) == 1
    if len(matches) != 1 or (is_unique and settings.finds_short_names()):
        return name
    return matches[0]


@functools.cache
def _schemes(settings: Settings) -> list[str]:
    packaged = {name for package in settings.usable_packages for name in package.classes}
    return [
        name
        for name in settings.classes()
        if name in packaged
        or (name.startswith(SCHEME_PACKAGES) and not name.startswith(_NOT_SCHEMES))
    ]
