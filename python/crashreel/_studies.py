"""Many runs at once."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _core
from ._display import Output
from ._reporter import Progress, Reporter
from ._scene import FilePath, Input


def _listed(given: Any) -> list[Any]:
    alone = isinstance(given, (str, os.PathLike, Mapping)) or hasattr(given, "columns")
    return [given] if alone or not isinstance(given, Iterable) else list(given)


def sweep(*inputs: Input | Iterable[Input], output: FilePath | Sequence[FilePath] = (),
          results: FilePath | None = None, vary: Mapping[str, Any] | None = None,
          measure: str | Sequence[str] = (), quiet: bool = False,
          progress: Progress | None = None, **flags: Any) -> dict[str, Any]:
    """Runs each tape on the decks, and returns the columns of results.csv as arrays.

    Inputs may be given in lists. `output` is one or more patterns, such as "out/{tape}.mp4".
    With neither `output` nor a `results` folder, no file is left behind. A run that fails does
    not raise: see the columns "status" and "message".
    """
    patterns = [os.fspath(pattern) for pattern in _listed(output)]
    reporter = Reporter(quiet)
    with tempfile.TemporaryDirectory() as scratch, reporter.progress("sweeping", progress) as shown:
        columns, notes = _core.sweep(
            [one for given in inputs for one in _listed(given)], patterns,
            results or (None if patterns else scratch), dict(vary or {}), _listed(measure), flags,
            shown)
    reporter.add(notes)
    return {heading: np.asarray(values) for heading, values in columns.items()}


def grid(table: FilePath, output: FilePath, *, x: str, y: str, value: str, **flags: Any) -> Output:
    """Draws a heat map of three columns of a sweep's results.csv."""
    _core.grid(table, output, x, y, value, flags)
    return Output(output, [])


def overlay_runs(kind: str, output: FilePath, *inputs: FilePath, color_by: str,
                 quiet: bool = False, **flags: Any) -> Output:
    """Draws a study's files in one figure, inked by a column of its table of runs."""
    notes = _core.overlay_runs(kind, output, inputs, color_by, flags)
    Reporter(quiet).add(notes)
    return Output(output, notes)
