"""Formats that wekacs does not read. Each is refused by name, and not mistaken for CSV."""

import re
from pathlib import Path

from wekacs.base.shell import shell_command
from wekacs.data.formats.input_file import InputFile
from wekacs.data.formats.suffixes import without_packing

_BINARY = {
    rb"\xac\xed\x00\x05": "a Java object, such as a Weka model",
    rb"\x80[\x04\x05]\x95": "a Python pickle",
    rb"%PDF-": "a PDF document",
    rb"SQLite format 3\0": "an SQLite database",
    rb"ARROW1\0": "an Arrow or Feather file",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!\x1a": "a RAR archive",
    rb"(?s:.{257})ustar(\0|  \0)": "a tar archive",
}
# What a clone holds in place of a large file, and what fetches that.
_POINTERS = {
    rb"version https://(git-lfs|hawser)\.github\.com/spec/": ("Git LFS", "git lfs pull"),
    rb"(/|(\.\./)*\.git/)annex/objects/": ("git-annex", "git annex get"),
}
_TEXT = {
    r"(?i)<(\?xml|!doctype|html|table)\b": "XML or HTML",
    r'\{\s*"[^"]*"\s*:|\[\s*(\{\s*"|\[)': "JSON",
}
_NUMBER = r"[-+]?[\d.]++(?:[eE][-+]?\d+)?"
_LIBSVM_LABELS = rf"{_NUMBER}(?:,{_NUMBER})*+"
_LIBSVM_PAIR = r"(?:\d+|qid|sid|cost):[^\s,;:]++"
_LIBSVM_ROW = re.compile(rf"(?:{_LIBSVM_LABELS}|{_LIBSVM_PAIR})(?:\s+{_LIBSVM_PAIR})*+")
_LIBSVM_SUFFIXES = (".libsvm", ".svm", ".svmlight")


def refuse_binary(start: bytes, input_file: InputFile) -> None:
    for signature, what in _BINARY.items():
        if re.match(signature, start):
            raise input_file.error(f"this is {what}. Save or unpack it as ARFF or CSV first.")


def refuse_pointer(start: bytes, input_file: InputFile) -> None:
    for signature, (tool, command) in _POINTERS.items():
        if re.match(signature, start):
            raise input_file.error(
                f"this is a {tool} pointer, not the data itself. In the repository that it came "
                f"from, fetch the file with: {command}"
            )


def refuse_text(lines: list[str], suffix: str, input_file: InputFile) -> None:
    """Raise if `lines`, the first that are not empty, are of a format other than CSV."""
    start = "\n".join(lines)
    if start.startswith("<") and re.search(r"<(!DOCTYPE )?dataset\b", start):
        raise _for_weka(input_file, "Weka's XRFF", "XRFFLoader")
    if _is_libsvm(lines, suffix):
        # Weka's loader stops at either.
        first = "take out its comments and qid fields" if re.search("#|qid:", start) else ""
        raise _for_weka(input_file, "in libsvm's format", "LibSVMLoader", first)
    if suffix == ".names":
        raise _for_weka(input_file, "part of a C4.5 data set", "C45Loader")
    for signature, what in _TEXT.items():
        if re.match(signature, start):
            raise input_file.error(f"this is {what}. Save it as ARFF or CSV first.")


def _is_libsvm(lines: list[str], suffix: str) -> bool:
    rows = [bare for line in lines if (bare := line.partition("#")[0].strip())]
    if not rows or not all(map(_LIBSVM_ROW.fullmatch, rows)):
        return False
    return suffix in _LIBSVM_SUFFIXES or any(len(row.split()) > 1 for row in rows)


def _for_weka(input_file: InputFile, what: str, loader: str, first: str = "") -> Exception:
    """A refusal with the command that converts the file, once `first` is done."""
    plain = without_packing(input_file.name)
    words = shell_command(["wekacs", "weka", f"weka.core.converters.{loader}", plain])
    out = shell_command([f"{Path(plain).stem}.arff"])
    steps = ["unpack it" if plain != input_file.name else "", first, "convert it with Weka"]
    advice = ", then ".join(filter(None, steps))
    return input_file.error(
        f"this is {what}, which wekacs does not read. {advice[0].upper()}{advice[1:]}, which "
        f"keeps six decimals: {words} > {out}"
    )
