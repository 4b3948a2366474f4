"""Columns of a table, in the two forms that the library takes: doubles, or cells of text."""

import re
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
    headed = [(_heading(name), values) for name, values in columns]
    # A MAT file brings entries such as __header__.
    return (column for column in [*_index_columns(table), *headed]
            if not column[0].startswith("__"))


def _heading(name: Any) -> str:
    """Two levels of a DataFrame's columns are a name and its unit."""
    if isinstance(name, tuple) and len(name) == 2:
        return f"{name[0]} [{str(name[1]).strip('[]()')}]" if name[1] else str(name[0])
    return str(name)


def _index_columns(table: Any) -> Iterator[tuple[str, Any]]:
    """The levels of a DataFrame's index that have names, or that hold its only times."""
    for level, name in enumerate(getattr(getattr(table, "index", None), "names", ())):
        values = table.index.get_level_values(level)
        if name is None and values.dtype.kind in "mM":
            timed = any(re.match(r"t\b|time", _heading(key), re.IGNORECASE) for key in table)
            name = None if timed else "time"
        if name is not None and name not in table:
            yield str(name), values


def _column(heading: str, values: Any) -> tuple[str, Any]:
    if isinstance(values, (list, tuple)) and not all(isinstance(v, (int, float)) for v in values):
        array = np.fromiter(values, dtype=object, count=len(values))
    else:
        array = np.atleast_1d(np.asarray(values).squeeze())
    if isinstance(values, np.ma.MaskedArray) and array.dtype.kind in "biuf":
        array = np.where(values.mask.squeeze(), np.nan, array)
    if array.dtype.kind == "m":
        # A duration has its own unit, whatever the heading says.
        heading = re.sub(r"\s*[\[(].*[\])]\s*$", " [s]", heading)
        array = array / np.timedelta64(1, "s")
    if array.dtype.kind in "iu" and np.abs(array.astype(float)).max(initial=0) >= 2**53:
        array = array.astype(str)  # Long ids would run together as doubles.
    if array.dtype.kind in "biuf" and array.ndim == 1:
        return heading, np.ascontiguousarray(array, dtype=float)
    if array.dtype.kind in "MS":
        array = array.astype(str)
    return heading, ["" if text in _EMPTY_CELLS else text for text in map(str, array)]


class Tape(_core.TapeTable):
    """A vehicle's motion as columns, read and checked as a CSV file of them would be.

    `table` maps headings such as "x [m]" to arrays: a dict, a DataFrame, an HDF5 group or the
    like. The values are copied. Other keywords are keys of the deck's [[vehicle]], such as
    `type="pickup"` or `units="ft,deg"`. In a sweep, `parameters` become columns of the results.
    """

    def __init__(self, table: Any, name: str = "", *,
                 parameters: Mapping[str, Any] | None = None, **keys: Any) -> None:
        columns = (_column(heading, values) for heading, values in _named_columns(table))
        super().__init__(name, columns, keys, dict(parameters or {}))

    def __repr__(self) -> str:
        return f"<crashreel.Tape {self.name!r}>"
