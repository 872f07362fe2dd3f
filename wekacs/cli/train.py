"""`wekacs train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from wekacs.cli import data_options, options
from wekacs.cli.console import out as console
from wekacs.errors import UsageError


@data_options.reads_data
def train(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="An ARFF or CSV file, or a catalogue name.")
    ],
    technique: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="none, weighting, balanced, threshold, rus, metacost, adacost, adac2, csb2 or "
            "adacost-signed. Any takes +balanced. Default: rus, or none without costs.",
        ),
    ] = None,
    learner: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help='j48, rf100, or a Weka class with options, such as "NaiveBayes -K".',
        ),
    ] = "j48",
    cost_ratio: options.CostRatio = None,
    cost_matrix: options.CostMatrixText = None,
    miss_cost: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Multiply the cost of missing each row by this."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Save the model for `wekacs predict`.")
    ] = None,
    weka_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Export a .model for Weka itself.")
    ] = None,
    graphviz: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a single tree as Graphviz source.")
    ] = None,
    positive: data_options.Positive = None,
    seed: options.Seed = None,
    weka_jar: options.WekaJar = None,
    **reading: Any,
) -> None:
    """Train a predictor, print it and save it.

    \b
    Example:
      wekacs train django-4.2 --technique rus --cost-ratio 25 --out django.wekacs
    """
    from wekacs.data import describe_roles, read, replacing
    from wekacs.estimators.files import model_bytes
    from wekacs.estimators.named import train_named
    from wekacs.estimators.summaries import describe_costs, describe_positive, describe_trained
    from wekacs.techniques import Technique

    options.use_weka(weka_jar)
    cost = options.one_cost(cost_ratio, cost_matrix)
    has_costs = cost is not None or miss_cost is not None
    chosen = Technique.parse(technique or _usual_technique(cost, miss_cost))
    if not has_costs and chosen.base != "none" and not chosen.balance:
        raise UsageError(f"{chosen.name} needs costs. Give --cost-ratio or --cost-matrix.")
    options.refuse_overwriting([data], [out, weka_model, graphviz])
    dataset = read(data, **reading)
    model = train_named(
        dataset, chosen.name, learner, cost, positive=positive, miss_cost=miss_cost, seed=seed
    )
    fitted = model._state()
    contents = {}
    if out is not None:
        contents[out] = model_bytes(model, "wekacs")
    if weka_model is not None:
        contents[weka_model] = model_bytes(model, "weka")
    if graphviz is not None:
        contents[graphviz] = model.to_graphviz().encode()
    for path, content in contents.items():
        with replacing(path) as draft:
            draft.write_bytes(content)

    lines = [
        f"Trained {chosen.name} over {learner} on {dataset.name}: {len(dataset)} rows, "
        f"{model.n_features_in_} columns, Weka {fitted.provenance['weka']}.",
        *describe_roles(dataset),
        *describe_positive(fitted, positive),
    ]
    lines += [*describe_costs(fitted), "", *describe_trained(model), ""]
    if model.scheme_ is not None:
        lines.append(f"In Weka: {model.scheme_}")
    lines.append(
        f"Wrote {' and '.join(map(str, contents))}." if contents else "Not saved: give --out MODEL."
    )
    if out is not None and out.suffix == ".model" and weka_model is None:
        lines.append("That file is for `wekacs predict`. --weka-model writes one for Weka itself.")
    console.print("\n".join(lines))


def _usual_technique(cost: object, miss_cost: str | None) -> str:
    if miss_cost is not None:
        return "weighting"
    return "none" if cost is None else "rus"
