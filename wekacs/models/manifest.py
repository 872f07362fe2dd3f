"""A trained model as the JSON of a model file, and back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any, get_args

import numpy as np

from wekacs.bridge.schemes import Scheme
from wekacs.bridge.serialization import check_allowed, check_same_weka
from wekacs.costs import CostMatrix
from wekacs.costs.stated import is_ratio
from wekacs.data import label_text
from wekacs.data.header import Column, Header
from wekacs.data.kinds import Kind
from wekacs.errors import DataError
from wekacs.learners import WekaLearner
from wekacs.models.fitted import Columns, Fitted, label_array
from wekacs.models.parts import Reader, Writer
from wekacs.models.profile import Profile
from wekacs.models.recipe import Recipe
from wekacs.models.software import check_same_packages
from wekacs.techniques.balanced import unbalanced
from wekacs.techniques.spelling import built_in_technique

FORMAT = "wekacs-model"
FORMAT_VERSION = 1


def describe_model(
    fitted: Fitted, estimator: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The manifest, and the blobs that it names. `estimator` says how to train the model again."""
    writer = Writer()
    predictor = writer.part(fitted.predictor)
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "provenance": fitted.provenance,
        "estimator": estimator,
        "header": asdict(fitted.header),
        "named_columns": fitted.columns.named,
        "labels": [plain_value(label) for label in fitted.labels.tolist()],
        "renumbered": [label_text(label) for label in fitted.labels]
        != list(fitted.header.target.labels),
        "labels_present": fitted.present.tolist(),
        "class_weights": np.asarray(fitted.class_weights).tolist(),
        "positive": fitted.positive,
        "costs": np.asarray(fitted.matrix).tolist(),
        "miss_cost": fitted.miss_cost,
        "recipe": fitted.recipe and _describe_recipe(fitted.recipe),
        "predictor": predictor,
        "effort": fitted.effort,
        "profile": fitted.profile and asdict(fitted.profile),
    }, writer.blobs


def restore_model(manifest: dict[str, Any], blob: Callable[[str], bytes], name: str) -> Fitted:
    """Raises ValueError, TypeError, LookupError or AttributeError if it is not well formed."""
    check_format(manifest, FORMAT_VERSION, name)
    header = restore_header(manifest["header"])
    texts, declared = [label_text(label) for label in manifest["labels"]], header.target.labels
    if len(texts) != len(declared) or (tuple(texts) != declared and not manifest.get("renumbered")):
        raise ValueError("its labels do not match its header")
    reader = Reader(name, len(header.target.labels), blob)
    effort, profile = manifest.get("effort"), manifest.get("profile")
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
        effort=None if effort is None else str(effort),
        kept_profile=None if profile is None else Profile.restored(profile, header.features),
    )
    if not hasattr(fitted.predictor, "predict"):
        raise ValueError("its first part does not predict")
    return fitted


def check_format(manifest: dict[str, Any], newest: int, name: str) -> None:
    if manifest["format"] != FORMAT or manifest["format_version"] < 1:
        raise ValueError("it does not name its format")
    if manifest["format_version"] > newest:
        raise DataError(
            f"{name} has format version {manifest['format_version']}, which is newer than the "
            f"version {newest} that this wekacs reads. Upgrade wekacs."
        )
    check_same_weka(manifest["provenance"]["weka"], name)
    check_same_packages(manifest["provenance"], name)


def check_classes_named(text: str, name: str) -> None:
    """Refuse a scheme whose text names a Weka class that a file may not hold."""
    for class_name in re.findall(r"\bweka\.[\w.]+", text):
        check_allowed(class_name, name)


def plain_value(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, bool | int | float | str | None) else label_text(value)


def describe_cost(cost: Any, fitted: Fitted) -> Any:
    """A cost as the user stated it, but for a file's, which is kept as its matrix."""
    if isinstance(cost, Mapping):
        return {"by_label": [[plain_value(label), plain_value(cost[label])] for label in cost]}
    if cost is None or is_ratio(cost) or fitted.matrix is None:
        return plain_value(cost)
    return {"matrix": fitted.matrix.tolist(), "labels": fitted.header.target.labels}


def restore_cost(described: Any) -> Any:
    if not isinstance(described, dict):
        return described
    if "by_label" in described:
        return dict(described["by_label"])
    return CostMatrix(described["matrix"], described["labels"])


def restore_header(described: dict[str, Any], needs_class: bool = True) -> Header:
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
    is_placed = at in range(len(columns)) or (at is None and not needs_class)
    if not is_placed or any(each.kind not in get_args(Kind) for each in columns):
        raise ValueError("its header is not well formed")
    return Header(columns, at, str(described["relation"]))


def _describe_recipe(recipe: Recipe) -> dict[str, Any]:
    plain: Any = unbalanced(recipe.technique)
    return {
        "technique": plain.spelling,
        "balance": plain is not recipe.technique,
        "options": {name: plain_value(value) for name, value in asdict(plain).items()},
        "seed": recipe.seed,
        "learner": [recipe.learner.scheme.class_name, *recipe.learner.scheme.options],
        "learner_seed": recipe.learner.seed,
        "costs": recipe.matrix.tolist(),
        "training_costs": recipe.training_matrix.tolist(),
    }


def _recipe(described: dict[str, Any], reader: Reader) -> Recipe:
    name, (learner, *options) = str(described["technique"]), map(str, described["learner"])
    # The recipe's learner is created when a command line or an export is asked for.
    check_allowed(learner, reader.name)
    check_classes_named(" ".join(options), reader.name)
    return Recipe(
        built_in_technique(name, described["balance"], dict(described["options"])),
        WekaLearner(Scheme(learner, tuple(options)), described["learner_seed"]),
        reader.value(described["costs"], "matrix"),
        reader.value(described["training_costs"], "matrix"),
        int(described["seed"]),
    )
