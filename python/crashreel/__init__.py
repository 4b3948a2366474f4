"""Movies, stills and report figures from vehicle motion.

    scene = crashreel.load("site.toml", crashreel.Tape(frame, name="car"), camera="chase")
    scene.render("run.mp4", size=(1280, 720))

Keywords are the command's flags, with _ for - and `from_` for --from. `set` takes a dict of any
deck keys. A fault raises `Error`, with the command's own message.
"""

from ._core import Error, version as __version__
from ._display import Frame, Output
from ._scene import Scene, inspect, load
from ._studies import grid, overlay_runs, sweep
from ._tape import Tape

__all__ = ["Error", "Frame", "Output", "Scene", "Tape", "__version__", "grid", "inspect", "load",
           "overlay_runs", "sweep"]
