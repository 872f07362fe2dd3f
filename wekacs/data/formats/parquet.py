"""Reading Parquet, to the Dataset that the equal CSV file gives."""

import datetime
import decimal
from typing import IO, Any

import numpy as np
import pandas as pd

from wekacs.base.errors import WekacsError, describe_error
from wekacs.base.option_names import option
from wekacs.data.dataset import Dataset
from wekacs.data.formats.cells import cell_texts, stored_text
from wekacs.data.formats.csv.layout import Cells
from wekacs.data.formats.csv.read import dataset_of
from wekacs.data.formats.input_file import InputFile
from wekacs.data.formats.text import shown
from wekacs.data.kinds import label_text
from wekacs.data.options import Options

_BYTES_A_CELL = 8


def read_parquet(stream: IO[bytes], input_file: InputFile, options: Options) -> Dataset:
    frame = _frame(stream, input_file)
    index = _telling_index(frame)
    frame = pd.concat([index, frame.reset_index(drop=True)], axis=1) if index.shape[1] else frame
    if not len(frame.columns):
        raise input_file.error("the file is empty.")
    cells = Cells(
        [label_text(name).strip() for name in frame.columns], [], range(1, len(frame) + 1)
    )
    ignored = options.columns("ignore", cells.names)
    for at, (_, column) in enumerate(frame.items()):
        first = next(iter(column.dropna()), None)
        if isinstance(first, np.ndarray | list | dict) and cells.names[at] not in ignored:
            raise input_file.error(
                f"column {shown(cells.names[at])} holds lists or records, not single values. "
                f"Leave it out with {option('ignore')}."
            )
        texts = cell_texts(_widened(column), "", stored_text)
        cells.columns.append(texts)
        if isinstance(first, float | np.floating | decimal.Decimal | datetime.timedelta):
            cells.stored_numbers[at] = set(texts)
    data = dataset_of(cells, InputFile(input_file.name, input_file.limits, "row"), options)
    carried = {*data.identifiers, *data.frame.columns[: index.shape[1]]} - {data.target}
    data.identifiers = tuple(name for name in data.frame.columns if name in carried)
    return data


def _telling_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The index as columns, less mere row numbers and what a column repeats."""
    levels = {}
    for at, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(at)
        if name is None and values.dtype.kind not in "iu" and len(values):
            levels[f"Unnamed: {at}"] = values
        elif name is not None and name not in frame.columns:
            levels[label_text(name)] = values
    return pd.DataFrame(levels)


def _frame(stream: IO[bytes], input_file: InputFile) -> pd.DataFrame:
    try:
        import pyarrow.parquet as parquet
    except ImportError:
        raise input_file.error(
            'this is Parquet, which needs pyarrow. In the wekacs folder: pip install ".[parquet]"'
        ) from None
    try:
        about = parquet.read_metadata(stream)
        input_file.check_columns(about.num_columns)
        unpacked = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        input_file.check_bytes(max(unpacked, about.num_rows * about.num_columns * _BYTES_A_CELL))
        # As a dictionary, a long text that fills a million rows is held once.
        paths = [about.schema.column(at).path for at in range(about.num_columns)]
        file = parquet.ParquetFile(stream, read_dictionary=paths)
        frame: pd.DataFrame = file.read(use_threads=False).to_pandas(integer_object_nulls=True)
    except (WekacsError, MemoryError, Warning):
        raise
    except Exception as error:
        # pyarrow raises many kinds, its own and Python's, for bad bytes.
        message = f"the Parquet file is damaged or cut off ({describe_error(error)})."
        raise input_file.error(message) from None
    return frame


def _widened(column: pd.Series) -> Any:
    """A 32-bit 0.1 as the 0.1 that CSV shows, and not as 0.10000000149."""
    if column.dtype.kind != "f" or getattr(column.dtype, "itemsize", 8) == 8:
        return column
    narrow = column.to_numpy(f"f{column.dtype.itemsize}", na_value=np.nan)  # type: ignore[union-attr]
    return pd.Series(narrow.astype(str).astype(np.float64))
