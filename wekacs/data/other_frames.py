"""The data frames and columns of other libraries, such as polars and PyArrow, as pandas' own."""

from typing import Any

import narwhals.stable.v2 as nw
import pandas as pd


def is_frame(given: object) -> bool:
    return isinstance(given, pd.DataFrame) or isinstance(
        _foreign(given), nw.DataFrame | nw.LazyFrame
    )


def as_pandas(given: Any) -> Any:
    """With its names, kinds and missing values. Whatever is no frame or column stays as it is."""
    found = _foreign(given)
    if isinstance(found, nw.LazyFrame):
        found = found.collect()
    if isinstance(found, nw.DataFrame):
        return pd.DataFrame({name: _column(found[name]) for name in found.columns})
    return _column(found) if isinstance(found, nw.Series) else given


def _foreign(given: Any) -> Any:
    if isinstance(given, pd.DataFrame | pd.Series):
        return None
    return nw.from_native(given, pass_through=True, allow_series=True)


def _column(column: Any) -> pd.Series:
    # polars' own to_pandas needs PyArrow, which is optional here.
    dtype = column.dtype
    values: Any = None
    if isinstance(dtype, nw.Enum):
        values = pd.Categorical(column.to_list(), list(dtype.categories))
    elif dtype == nw.Categorical:
        values = pd.Categorical(column.to_list())
    elif dtype.is_integer() or dtype.is_float() or dtype in (nw.Datetime, nw.Date, nw.Duration):
        values = column.to_numpy()
    return pd.Series(column.to_list() if values is None else values, name=column.name or None)
