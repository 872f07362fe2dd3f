"""Saving and loading models: our own file, and Weka's .model."""

import gzip
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, Literal

import numpy as np

from wekacs.bridge.jvm import weka_version
from wekacs.bridge.model_files import read_weka_file, weka_file
from wekacs.bridge.packaged import Recipe
from wekacs.bridge.stock import WekaLearner, WekaModel
from wekacs.bridge.table import Table
from wekacs.data import replacing
from wekacs.data.files import StrPath
from wekacs.errors import DataError, UsageError, WekacsError, unknown_name
from wekacs.estimators.base import Classifier
from wekacs.estimators.fitted import Fitted
from wekacs.estimators.inputs import Columns, label_array
from wekacs.estimators.learners import WekaClassifier
from wekacs.estimators.manifest import describe_model, restore_model
from wekacs.estimators.parts import USE_PICKLE
from wekacs.estimators.pricing import priced
from wekacs.techniques import Technique
from wekacs.techniques.base import Likeliest
from wekacs.techniques.threshold import LeastCost

_MANIFEST = "model.json"
_ZIP, _GZIP, _JAVA, _PICKLE = b"PK", b"\x1f\x8b", b"\xac\xed", b"\x80"
# The longest array that Java has.
_MOST_BYTES = 2**31 - 16
_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


def save_model(model: Any, path: StrPath, *, format: Literal["wekacs", "weka"] = "wekacs") -> None:
    """Write a fitted classifier to a file, whole or not at all.

    Parameters
    ----------
    model : one of wekacs's classifiers over Weka learners, or a search that refitted one.
    format : "wekacs" keeps costs, options and provenance. "weka" is a .model for Weka itself.
    """
    content = model_bytes(model, format)
    with replacing(Path(path).expanduser()) as draft:
        draft.write_bytes(content)


def model_bytes(model: Any, file_format: str) -> bytes:
    model = getattr(model, "best_estimator_", model)
    if not isinstance(model, Classifier):
        raise UsageError(
            f"A model file holds only wekacs's classifiers, not {type(model).__name__}. "
            f"{USE_PICKLE}"
        )
    if not hasattr(model, "classes_"):
        raise UsageError(f"This {type(model).__name__} is not fitted yet, so it cannot be saved.")
    if file_format == "weka":
        return weka_file(_as_weka_model(model._state()), model._state().header)
    if file_format != "wekacs":
        raise unknown_name("model format", file_format, ["wekacs", "weka"])
    manifest, blobs = describe_model(model)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, entry in {_MANIFEST: json.dumps(manifest, indent=1).encode(), **blobs}.items():
            # A bare ZipInfo has a fixed date.
            archive.writestr(zipfile.ZipInfo(name), entry, zipfile.ZIP_DEFLATED)
    try:
        _from_archive(content.getvalue(), "The model")
    except DataError as error:
        raise UsageError(f"{error} So it could not be read back. {USE_PICKLE}") from None
    return content.getvalue()


def load_model(path: StrPath) -> Classifier:
    """The fitted classifier in a file of `save_model`'s, or in a .model that Weka saved.

    Nothing is unpickled, and only Java classes on an allow-list are loaded.
    """
    name = str(path)
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise DataError(f"{name}: {error.strerror}.") from None
    try:
        if content.startswith(_ZIP):
            return _from_archive(content, name)
        if content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(_MOST_BYTES)
    except WekacsError:
        raise
    except (*_BROKEN_ARCHIVE, *_MALFORMED) as error:
        why = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise DataError(f"{name} is damaged, or is not a wekacs model ({why}).") from None
    if content.startswith(_JAVA):
        return _from_weka(content, name)
    hint = " It looks like a pickle, which wekacs never loads." if content[:1] == _PICKLE else ""
    raise DataError(f"{name} is neither a wekacs model nor a Weka .model file.{hint}")


def _from_archive(content: bytes, name: str) -> Classifier:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
            raise ValueError("it unpacks to more than 2 GB")

        def entry(inside: str) -> bytes:
            if inside not in archive.namelist():
                raise KeyError(inside)
            return archive.read(inside)

        return restore_model(json.loads(entry(_MANIFEST)), entry, name)


def _from_weka(content: bytes, name: str) -> Classifier:
    model, header, scheme = read_weka_file(content, name)
    labels = label_array(header.target.labels)
    # The file has no class counts, so only a label that says so can be the positive one.
    errors, positive = priced(1, None, labels, np.ones(len(labels)))
    fitted = Fitted(
        Columns(header),
        labels,
        np.ones(len(labels), dtype=bool),
        Likeliest(model),
        {"weka": weka_version(), "data": header.relation},
        positive=positive,
        recipe=Recipe(Technique.parse("none"), WekaLearner(scheme), errors, errors),
    )
    return WekaClassifier(str(scheme))._adopt(fitted)


def _as_weka_model(fitted: Fitted) -> WekaModel:
    predictor = fitted.predictor
    # Where one stock model does all the predicting, it needs no package to load.
    if isinstance(predictor, Likeliest) and isinstance(predictor.model, WekaModel):
        return predictor.model
    if isinstance(predictor, LeastCost) and fitted.miss_cost:
        raise UsageError("Weka has no class that decides by each row's own cost.")
    if fitted.recipe is None:
        raise UsageError(
            "This model is not a Weka object, so it cannot be a Weka .model. Save it in wekacs's "
            "format or, if it contains a scikit-learn learner, with pickle."
        )
    empty = Table(fitted.header, np.empty((len(fitted.header.columns), 0)))
    return fitted.recipe.assemble(empty, predictor.models, getattr(predictor, "votes", ()))
