from pathlib import Path
import pandas as pd
from wekacs.data.arff_read import read_arff
from wekacs.data.dataset import Dataset
from wekacs.data.limits import Limits
from wekacs.data.text import open_text


def read(source, *, target=None, **options):
    with open_text(Path(source), str(source), Limits.chosen()) as text:
        data = read_arff(text)
    data.name = Path(source).name.removesuffix(".gz").removesuffix(".arff")
    data.target = target or data.target
    return data


def as_dataset(x, **options):
    if isinstance(x, pd.DataFrame):
        return Dataset(x, target=options.get("target"))
    return x if isinstance(x, Dataset) else read(x, **options)
