"""Columns of a table, in the two forms that the library takes: doubles, or cells of text."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _core

_EMPTY_CELLS = {"None", "<NA>", "NaT"}


def _named_columns(table: Any) -> Iterator[tuple[str, Any]]:
    names = getattr(getattr(table, "dtype", None), "names", None)
    names = names or getattr(table, "column_names", None) or getattr(table, "columns", None)
    if hasattr(table, "items"):
        columns = list(table.items())
    elif names is not None:
        columns = [(name, table[name]) for name in names]
    else:
        raise _core.Error(f"a tape cannot be made of the type {type(table).__name__}\n"
                          "  Give a mapping from headings, such as \"x [m]\", to arrays.")
    index_name = getattr(getattr(table, "index", None), "name", None)
    if index_name is not None and index_name not in table:
        columns.insert(0, (index_name, table.index))
    # A MAT file brings entries such as __header__.
    return ((str(name), values) for name, values in columns if not str(name).startswith("__"))


def _cells(values: Any) -> Any:
    if isinstance(values, (list, tuple)) and not all(isinstance(v, (int, float)) for v in values):
        array = np.fromiter(values, dtype=object, count=len(values))
    else:
        array = np.atleast_1d(np.asarray(values).squeeze())
    if isinstance(values, np.ma.MaskedArray) and array.dtype.kind in "biuf":
        array = np.where(values.mask.squeeze(), np.nan, array)
    if array.dtype.kind == "m":
        array = array / np.timedelta64(1, "s")
    if array.dtype.kind in "biuf" and array.ndim == 1:
        return np.ascontiguousarray(array, dtype=float)
    if array.dtype.kind in "MS":
        array = array.astype(str)
    return ["" if text in _EMPTY_CELLS else text for text in map(str, array)]


class Tape(_core.TapeTable):
    """A vehicle's motion as columns, read and checked as a CSV file of them would be.

    `table` maps headings such as "x [m]" to arrays: a dict, a DataFrame, an HDF5 group or the
    like. The values are copied. Other keywords are keys of the deck's [[vehicle]], such as
    `type="pickup"` or `units="ft,deg"`. In a sweep, `parameters` become columns of the results.
    """

    def __init__(self, table: Any, name: str = "", *,
                 parameters: Mapping[str, Any] | None = None, **keys: Any) -> None:
        columns = ((heading, _cells(values)) for heading, values in _named_columns(table))
        super().__init__(name, columns, keys, dict(parameters or {}))

    def __repr__(self) -> str:
        return f"<crashreel.Tape {self.name!r}>"
