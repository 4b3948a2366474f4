"""Shows how processor time and memory grow when an input is made ten times as large.

    python3 tests/benchmarks/growth.py BUILD/bin [WORD]...

Words choose the rows whose names hold them. A ratio over 12 is printed in bold.
"""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
import readers
from measure import Command, cost_of, read_request

MOST_GROWTH = 12


@dataclass(frozen=True)
class Row:
    name: str
    usual: int
    arguments: Callable[[int], Command]  # Writes the input of a size.


def scene_rows(folder: Path) -> Iterator[Row]:
    still = ("--size", "640x360", "-o", folder / "a.png")
    yield Row("Overlapping vehicles, `inspect`", 50,
              lambda size: ["inspect", inputs.write_heap(folder, size)])
    yield Row("Vehicles in lanes, `inspect`", 200,
              lambda size: ["inspect", inputs.write_traffic(folder, size)])
    yield Row("Roads through one point, a still", 30,
              lambda size: ["render", inputs.write_star(folder, size), *still])
    yield Row("Solids around a dolly, a still", 400,
              lambda size: ["render", inputs.write_dolly_town(folder, size), *still])
    yield Row("Points, greedy triangulation", 20_000,
              lambda size: ["terrain", "--method", "greedy",
                            inputs.write_embankment(folder, size).with_name("embankment.csv")])
    yield Row("Terrain triangles, a still", 200_000,
              lambda size: ["render", inputs.write_embankment(folder, size // 2), *still])


def vector_rows(folder: Path) -> Iterator[Row]:
    pdf = ("-o", folder / "a.pdf")
    yield Row("Vehicles in view at once, strobe as PDF", 500,
              lambda size: ["figure", "strobe", inputs.write_traffic(folder, size),
                            "--camera", "bridge", *pdf])
    yield Row("Vehicles in view at once, summary as PDF", 500,
              lambda size: ["figure", "summary", inputs.write_traffic(folder, size),
                            "--camera", "bridge", *pdf])
    kinds = ("tree", "pole", "sign", "cone")
    yield Row("Props, summary as PDF", 1_000,
              lambda size: ["figure", "summary", inputs.write_props(folder, size, kinds), *pdf])
    yield Row("Trees, summary as PDF", 1_000,
              lambda size: ["figure", "summary", inputs.write_props(folder, size, ("tree",)), *pdf])
    yield Row("Terrain triangles, a hidden-line movie at 640x360", 200_000,
              lambda size: ["render", inputs.write_embankment(folder, size // 2), "--style",
                            "hidden-line", "--size", "640x360", "-o", folder / "a.mp4"])


def tape_rows(folder: Path) -> Iterator[Row]:
    yield Row("Native rows, `inspect`", 100_000,
              lambda size: ["inspect", readers.write_tape(folder, "native", size)])
    yield Row("GPX rows, `inspect`", 100_000,
              lambda size: ["inspect", readers.write_tape(folder, "GPX", size)])
    yield Row("Seconds of tape, a movie at 640x360 and 10 frames a second", 6,
              lambda size: ["render", inputs.write_drive(folder, size), "--size", "640x360",
                            "--fps", "10", "-o", folder / "a.mp4"])


def ratio(large: float, usual: float) -> str:
    text = f"{large / usual:.1f}x"
    return f"**{text}**" if large > MOST_GROWTH * usual else text


def main() -> None:
    request = read_request(__doc__)
    print("| input | usual size | its cost | ten times that | time | memory |\n"
          "|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for row in (*scene_rows(Path(name)), *vector_rows(Path(name)),
                    *tape_rows(Path(name))):
            if not request.wants(row.name):
                continue
            usual, large = (cost_of([request.program, *row.arguments(size)])
                            for size in (row.usual, 10 * row.usual))
            print(f"| {row.name} | {row.usual:,} | "
                  f"{usual.core_seconds:.3g} s, {usual.megabytes:.0f} MB | "
                  f"{large.core_seconds:.3g} s, {large.megabytes:.0f} MB | "
                  f"{ratio(large.core_seconds, usual.core_seconds)} | "
                  f"{ratio(large.megabytes, usual.megabytes)} |", flush=True)


if __name__ == "__main__":
    main()
