"""One scene, and what can be made of it."""

import json
from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np

from . import _core
from ._display import Frame, Output
from ._reporter import Progress, Reporter
from ._tape import Tape

FilePath = str | PathLike[str]
Input = FilePath | Mapping[str, Any] | Tape


class Scene:
    """What `load` returns. The keywords of each method add to those that it was loaded with."""

    def __init__(self, loaded: _core.LoadedScene, reporter: Reporter) -> None:
        self._loaded = loaded
        self._reporter = reporter
        reporter.add(loaded.notes())

    @property
    def vehicles(self) -> list[str]:
        """The vehicles' names."""
        return self._loaded.vehicles()

    @property
    def start(self) -> float:
        """The first time of any tape, in seconds."""
        return self._loaded.start()

    @property
    def end(self) -> float:
        """The last time of any tape, in seconds."""
        return self._loaded.end()

    @property
    def notes(self) -> list[str]:
        """What was read, assumed or found doubtful so far."""
        return list(self._reporter.notes)

    def render(self, output: FilePath, *, progress: Progress | None = None, **flags: Any) -> Output:
        """Writes .mp4, .png, .svg, .pdf, .glb or numbered frames, by the output's name."""
        with self._reporter.progress("drawing", progress) as shown:
            notes = self._loaded.render(output, flags, shown)
        self._reporter.add(notes)
        return Output(output, notes)

    def figure(self, kind: str, output: FilePath, **flags: Any) -> Output:
        """Writes a strobe, sequence, plan, plots, summary, time-distance or test-sheet figure."""
        notes = self._loaded.figure(kind, output, flags)
        self._reporter.add(notes)
        return Output(output, notes)

    def frame(self, time: float | str | None = None, **flags: Any) -> Frame:
        """The pixels of a still, as height x width x 3 bytes. The time may be an event."""
        pixels, notes = self._loaded.frame({"time": time, **flags})
        self._reporter.add(notes)
        frame: Frame = np.asarray(pixels).view(Frame)
        return frame

    def inspect(self, time: float | str | None = None, **flags: Any) -> dict[str, Any]:
        """What `crashreel inspect --json` prints: poses, the camera, the light and the events."""
        text, notes = self._loaded.inspect({"time": time, **flags})
        self._reporter.add(notes)
        return dict(json.loads(text))

    def channels(self, vehicle: str = "", *, with_units: bool = False) -> dict[str, Any]:
        """Arrays by name, with "time", for each row of a vehicle's tape.

        Standard channels are in SI units and degrees, and others in their own. With `with_units`,
        the names are headings such as "speed [m/s]".
        """
        return {f"{name} [{unit}]" if with_units and unit else name: np.asarray(values)
                for name, unit, values in self._loaded.channels(vehicle)}

    def __repr__(self) -> str:
        return f"<crashreel.Scene of {self.vehicles}, {self.start:g} s to {self.end:g} s>"


def load(*inputs: Input, quiet: bool = False, progress: Progress | None = None,
         **flags: Any) -> Scene:
    """Reads paths, dicts of deck keys and tapes into a scene.

    Notes go to standard error, unless `quiet`. `progress` is called with what is done and the
    total, in place of the usual bar.
    """
    if not inputs:
        raise _core.Error("no input was given\n  Give a path, a dict of deck keys or a Tape.")
    reporter = Reporter(quiet)
    with reporter.progress("loading", progress) as shown:
        loaded = _core.LoadedScene(inputs, flags, shown)
    return Scene(loaded, reporter)


def inspect(output: FilePath) -> dict[str, Any]:
    """How a file that crashreel wrote was made, and under "verified" whether it is unchanged."""
    return dict(json.loads(_core.provenance(output)))
