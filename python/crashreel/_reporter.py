"""Notes and progress on standard error, as the command shows them."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

Progress = Callable[[float, int], object]


class Reporter:
    """Prints each note once, unless it is quiet."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.notes: list[str] = []

    def add(self, notes: Iterable[str]) -> None:
        for note in notes:
            if note not in self.notes:
                self.notes.append(note)
                if not self.quiet:
                    print(note, file=sys.stderr)

    @contextmanager
    def progress(self, doing: str, own: Progress | None) -> Iterator[Progress | None]:
        """The caller's own function, or else a line for work that takes over half a second."""
        if own or self.quiet or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
            yield own
            return
        began, width = time.monotonic(), 0

        def show(done: float, total: int) -> None:
            nonlocal width
            if time.monotonic() - began > 0.5:
                line = f"{doing} [{'#' * int(30 * done / total):<30}] {done / total:4.0%}"
                width = len(line)
                print("\r" + line, end="", file=sys.stderr, flush=True)

        try:
            yield show
        finally:
            if width:
                print("\r" + " " * width + "\r", end="", file=sys.stderr, flush=True)
