"""Results that show themselves in a notebook."""

import base64
from pathlib import Path
from typing import Any

import numpy as np

from . import _core


class Frame(np.ndarray[Any, np.dtype[np.uint8]]):
    """Pixels as an array of height x width x 3 bytes, which a notebook shows as a picture."""

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        # A sum or a mean is no picture.
        return np.asarray(array)[()]

    def _repr_png_(self) -> bytes | None:
        if self.ndim != 3 or self.shape[2] != 3 or self.dtype != np.uint8 or self.size == 0:
            return None
        return _core.png_of(self.tobytes(), self.shape[1], self.shape[0])


class Output:
    """A file that was written. It serves as a path, and a notebook shows it."""

    def __init__(self, path: Any, notes: list[str]) -> None:
        self.path = Path(path).absolute()
        self.notes = notes

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<crashreel.Output {self.path.name!r}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        kind = self.path.suffix.lower()
        if kind not in (".mp4", ".png", ".svg", ".pdf") or not self.path.is_file():
            return {}
        if kind == ".svg":
            return {"image/svg+xml": self.path.read_text(encoding="utf-8")}
        data = base64.b64encode(self.path.read_bytes()).decode()
        if kind == ".mp4":
            return {"text/html": '<video controls style="max-width: 100%" '
                                 f'src="data:video/mp4;base64,{data}"></video>'}
        return {"image/png" if kind == ".png" else "application/pdf": data}
