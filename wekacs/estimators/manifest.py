"""A fitted estimator as the JSON of a model file, and back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, get_args

import numpy as np

from wekacs.bridge.header import Column, Header
from wekacs.bridge.packaged import Recipe
from wekacs.bridge.schemes import Scheme
from wekacs.bridge.serialization import check_allowed, check_same_weka
from wekacs.bridge.stock import WekaLearner
from wekacs.costs import CostMatrix
from wekacs.data import label_text
from wekacs.data.kinds import Kind
from wekacs.errors import DataError
from wekacs.estimators.base import Classifier, TrainedModel
from wekacs.estimators.fitted import Fitted
from wekacs.estimators.inputs import Columns, label_array
from wekacs.estimators.named import BY_CLASS_NAME
from wekacs.estimators.parts import Reader, Writer
from wekacs.estimators.pricing import is_ratio
from wekacs.techniques import Technique

FORMAT = "wekacs-model"
FORMAT_VERSION = 1


def describe_model(model: Classifier) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The manifest, and the blobs that it names."""
    fitted, writer = model._state(), Writer()
    predictor = writer.part(fitted.predictor)
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "provenance": fitted.provenance,
        "estimator": _describe_estimator(model, fitted),
        "header": asdict(fitted.header),
        "named_columns": fitted.columns.named,
        "labels": [_plain(label) for label in fitted.labels.tolist()],
        "labels_present": fitted.present.tolist(),
        "class_weights": np.asarray(fitted.class_weights).tolist(),
        "positive": fitted.positive,
        "costs": np.asarray(fitted.matrix).tolist(),
        "miss_cost": fitted.miss_cost,
        "recipe": fitted.recipe and _describe_recipe(fitted.recipe),
        "predictor": predictor,
    }, writer.blobs


def restore_model(manifest: dict[str, Any], blob: Callable[[str], bytes], name: str) -> Classifier:
    """Raises ValueError, TypeError, LookupError or AttributeError if it is not well formed."""
    if manifest["format"] != FORMAT or manifest["format_version"] < 1:
        raise ValueError("it does not name its format")
    if manifest["format_version"] > FORMAT_VERSION:
        raise DataError(
            f"{name} has format version {manifest['format_version']}, which is newer than the "
            f"version {FORMAT_VERSION} that this wekacs reads. Upgrade wekacs."
        )
    check_same_weka(manifest["provenance"]["weka"], name)
    header = _header(manifest["header"])
    if [label_text(label) for label in manifest["labels"]] != list(header.target.labels):
        raise ValueError("its labels do not match its header")
    reader = Reader(name, len(header.target.labels), blob)
    fitted = Fitted(
        columns=Columns(header, reader.value(manifest["named_columns"], "flag")),
        labels=label_array(manifest["labels"]),
        present=reader.value(manifest["labels_present"], "per-class").astype(bool),
        predictor=reader.part(manifest["predictor"]),
        provenance=manifest["provenance"],
        class_weights=reader.value(manifest["class_weights"], "per-class?"),
        matrix=reader.value(manifest["costs"], "matrix?"),
        positive=reader.value(manifest["positive"], "label?"),
        recipe=manifest["recipe"] and _recipe(manifest["recipe"], reader),
        miss_cost=manifest["miss_cost"],
    )
    if not hasattr(fitted.predictor, "predict"):
        raise ValueError("its first part does not predict")
    return _estimator(manifest["estimator"])._adopt(fitted)


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, bool | int | float | str | None) else label_text(value)


def _describe_estimator(model: Classifier, fitted: Fitted) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, value in model.get_params(deep=False).items():
        if isinstance(value, Classifier):
            options[name] = _describe_estimator(value, fitted)
        elif name == "cost" and isinstance(value, Mapping):
            options[name] = {"by_label": [[_plain(key), _plain(value[key])] for key in value]}
        elif name == "cost" and not is_ratio(value) and fitted.matrix is not None:
            options[name] = {
                "matrix": fitted.matrix.tolist(),
                "labels": fitted.header.target.labels,
            }
        elif isinstance(value, np.random.RandomState):
            options[name] = None
        else:
            options[name] = _plain(value)
    return {"class": type(model).__name__, "options": options}


def _estimator(described: dict[str, Any]) -> Classifier:
    if described["class"] not in BY_CLASS_NAME:
        return TrainedModel()
    options = {name: _option(value) for name, value in described["options"].items()}
    return BY_CLASS_NAME[described["class"]](**options)


def _option(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "by_label" in value:
        return dict(value["by_label"])
    return CostMatrix(value["matrix"], value["labels"]) if "matrix" in value else _estimator(value)


def _header(described: dict[str, Any]) -> Header:
    columns = tuple(
        Column(
            str(each["name"]),
            each["kind"],
            tuple(map(str, each["labels"])),
            each["date_format"],
            float(each["weight"]),
        )
        for each in described["columns"]
    )
    at = described["class_index"]
    if at not in range(len(columns)) or any(each.kind not in get_args(Kind) for each in columns):
        raise ValueError("its header is not well formed")
    return Header(columns, at, str(described["relation"]))


def _describe_recipe(recipe: Recipe) -> dict[str, Any]:
    return {
        "technique": recipe.technique.base,
        "balance": recipe.technique.balance,
        "options": dict(recipe.technique.options),
        "seed": recipe.seed,
        "learner": [recipe.learner.scheme.class_name, *recipe.learner.scheme.options],
        "learner_seed": recipe.learner.seed,
        "costs": recipe.matrix.tolist(),
        "training_costs": recipe.training_matrix.tolist(),
    }


def _recipe(described: dict[str, Any], reader: Reader) -> Recipe:
    name, (learner, *options) = str(described["technique"]), map(str, described["learner"])
    # The recipe's learner is created when a command line or an export is asked for.
    for class_name in (learner, *re.findall(r"\bweka\.[\w.]+", " ".join(options))):
        check_allowed(class_name, reader.name)
    return Recipe(
        Technique(name, name, described["balance"], dict(described["options"])),
        WekaLearner(Scheme(learner, tuple(options)), described["learner_seed"]),
        reader.value(described["costs"], "matrix"),
        reader.value(described["training_costs"], "matrix"),
        int(described["seed"]),
    )
