"""Weka objects as bytes, and back through an allow-list of classes."""

import re
from typing import Any

import jpype

from wekacs.base.errors import DataError, SetupWarning, warn
from wekacs.base.option_names import weka_option
from wekacs.bridge.calls import java_errors, java_message
from wekacs.bridge.install.missing_classes import whereabouts
from wekacs.bridge.install.versions import line_of
from wekacs.bridge.jvm import is_running_weka, java_class, start, weka_version
from wekacs.bridge.package_models import admitted_classes

_STREAMS = "wekacs.bridge.ObjectStreams"

# Weka's classes that open files, run scripts or talk to other programs when they are used.
_REFUSED = (
    r"weka\.classifiers\.misc\.(SerializedClassifier|InputMappedClassifier)",
    r"weka\.filters\.supervised\.attribute\.AddClassification",
    r"weka\.filters\.unsupervised\.attribute\.AddCluster",
    r"weka\.classifiers\.(evaluation\.output|scripting|sklearn|mlr|pyscript|clojure|keras|mllib)\.",
    r"weka\.classifiers\.(EnsembleLibrary|meta\.(EnsembleSelection|ensembleSelection\.))",
    r"weka\.clusterers\.ScikitLearnClusterer",
    r"weka\.filters\.pyscript\.",
    r"weka\.core\.(RSession|RUtils|REngine|Rni|JRI|JavaGD|WekaJavaGD|SetEnvironmentVariables)",
    r"weka\.core\.(Debug|Environment|Memory|Tee|Javadoc|WekaPackage)",
)
_ADMITTED = (
    r"weka\.(classifiers|filters|estimators|attributeSelection|clusterers)\..+",
    r"weka\.core\.[\w$]+",
    r"weka\.core\.(matrix|neighboursearch|tokenizers|stemmers|stopwords|expressionlanguage)\..+",
    # MathExpression keeps each column's statistics.
    r"weka\.experiment\.Stats",
    r"wekacs\.(plugin|trees)\..+",
    # The models of the LibSVM and LibLINEAR packages, which are only numbers.
    r"libsvm\.svm_(model|node|parameter)",
    r"de\.bwaldvogel\.liblinear\.(Model|SolverType)",
    r"no\.uib\.cipr\.matrix\..+",
    r"java\.lang\.(Object|String|StringBuffer|StringBuilder|Enum|Number|Boolean|Character)",
    r"java\.lang\.(Byte|Short|Integer|Long|Float|Double)",
    r"java\.util\.(ArrayList|LinkedList|Vector|Stack|ArrayDeque|Arrays\$ArrayList|BitSet|Random)",
    r"java\.util\.(Hashtable|Properties|(Linked)?Hash(Map|Set)|Tree(Map|Set))",
    r"java\.util\.concurrent\.atomic\.Atomic(Integer|Long|Boolean)",
    # A date column holds its format, and CostSensitiveClassifier the name of a folder.
    r"java\.text\.(Format|(Simple)?DateFormat|(Number|Decimal)Format|(Date|Decimal)FormatSymbols)",
    r"java\.util\.(Date|(Gregorian)?Calendar|(Simple)?TimeZone|Locale|Currency)",
    r"sun\.util\.calendar\.ZoneInfo",
    r"java\.math\.(RoundingMode|BigInteger|BigDecimal)",
    r"java\.io\.File",
)


def to_bytes(*objects: Any) -> bytes:
    with java_errors("store the model"):
        return bytes(java_class(_STREAMS).write(jpype.JArray(jpype.JObject)(objects)))


def from_bytes(blob: bytes, name: str, most: int = 1, is_trusted: bool = False) -> list[Any]:
    """Up to `most` objects, of allowed classes unless `is_trusted`. `name` is for messages."""
    return _read(blob, name, most, ".*" if is_trusted else _allowed())


def from_pickle(blob: bytes, saved_under: str) -> Any:
    """One object of any class: whoever loads a pickle already trusts it."""
    check_same_weka(saved_under, "The pickle")
    return from_bytes(blob, "The pickle", is_trusted=True)[0]


def is_allowed(class_name: str) -> bool:
    return bool(re.fullmatch(_allowed(), class_name))


def check_allowed(class_name: str, name: str) -> None:
    if not is_allowed(class_name):
        raise DataError(f"{name} {_refusal(class_name)}")


def check_same_weka(saved_under: str, name: str) -> None:
    """Java fills fields that another version lacks with zeros, which can change predictions."""
    running = weka_version()
    said = f"{name} was saved under Weka {saved_under}, and this is Weka {running}."
    if line_of(saved_under) != line_of(running):
        raise DataError(
            f"{said} Use that Weka with {weka_option('weka', saved_under)} or "
            f"{weka_option('weka_jar')}, or train the model again."
        )
    if not is_running_weka(saved_under):
        warn(SetupWarning, f"{said} Its predictions may differ.")


def _allowed() -> str:
    admitted = [*_ADMITTED, *map(re.escape, admitted_classes())]
    return f"(?!{'|'.join(_REFUSED)})({'|'.join(admitted)})"


def _read(blob: bytes, name: str, most: int, allowed: str) -> list[Any]:
    with java_errors("read the model"):
        try:
            return list(java_class(_STREAMS).read(blob, most, allowed))
        except (java_class("java.lang.Exception"), java_class("java.lang.LinkageError")) as thrown:
            raise DataError(f"{name} {_why_unreadable(thrown)}") from None


def _why_unreadable(thrown: Any) -> str:
    message = java_message(thrown)
    if isinstance(thrown, java_class(f"{_STREAMS}$Refused")):
        return _refusal(message)
    if isinstance(thrown, java_class("java.lang.ClassNotFoundException")):
        where = whereabouts(message, start()) or (
            "If that comes from a package, use `wekacs packages install`, or set "
            "WEKACS_PACKAGES=true for those of your own Weka. For another Weka, use "
            f"{weka_option('weka')}."
        )
        return f"needs the class {message}, which Weka {weka_version()} lacks. {where}"
    mismatches = ("java.io.InvalidClassException", "java.lang.ClassCastException")
    if isinstance(thrown, tuple(map(java_class, mismatches))):
        return (
            f"is damaged, or was saved by another Weka than this {weka_version()}, which "
            f"{weka_option('weka')} or {weka_option('weka_jar')} can name ({message})."
        )
    return f"is damaged ({message})."


def _refusal(class_name: str) -> str:
    return f"holds the Java class {class_name}, which is not on the allow-list."
