"""A seeded, made-up laser scan of a straight street, and a deck that drives along it.

    python3 tests/benchmarks/street_scan.py FOLDER POINTS

The street is 300 m long and 24 m wide. Half of the points are on the ground, 35% on the house
fronts and 15% in the crowns of 40 trees. They come in no order, which is the hardest for a reader.
"""

import argparse
import struct
from pathlib import Path
from typing import TypeAlias

import numpy
import numpy.typing

Floats: TypeAlias = numpy.typing.NDArray[numpy.float64]
Part = tuple[Floats, Floats]  # Places, and colours from 0 to 1.

LENGTH, HALF_WIDTH, EAVES, PLOT = 300, 12, 9, 15
HEADER_BYTES = 227
LAS_POINT = numpy.dtype({"names": ["millimetres", "classification", "color"],
                         "formats": ["3<i4", "u1", "3<u2"], "offsets": [0, 15, 20]})

DECK = """units = "m"

[[cloud]]
file = "street.las"

[[vehicle]]
name = "ahead"
tape = "ahead.csv"

[camera.drive]
mount = "ahead"
at = [-15, 0, 0.85]
azimuth = 0
elevation = 0
focal = 28
"""


def paving(count: int, chance: numpy.random.Generator) -> Part:
    places = chance.uniform([0, -HALF_WIDTH, 0], [LENGTH, HALF_WIDTH, 0], (count, 3))
    along, out = places[:, 0], abs(places[:, 1])
    grey = numpy.where(out < 4, 0.3, 0.6)
    grey[(abs(out - 3.6) < 0.06) | ((out < 0.06) & (along % 12 < 3))] = 0.9
    return places, numpy.repeat(grey[:, None], 3, axis=1)


def fronts(count: int, chance: numpy.random.Generator) -> Part:
    places = chance.uniform([0, 0, 0], [LENGTH, 0, EAVES], (count, 3))
    places[:, 1] = chance.choice([-HALF_WIDTH, HALF_WIDTH], count)
    renders = numpy.array([[0.72, 0.66, 0.55], [0.6, 0.38, 0.3], [0.78, 0.76, 0.72]])
    colors = renders[(places[:, 0] // PLOT).astype(int) % len(renders)]
    in_bay = places[:, [0, 2]] % 3
    colors[(abs(in_bay - [1.5, 1.7]) < 0.7).all(axis=1)] = [0.13, 0.17, 0.2]
    return places, colors


def crowns(count: int, chance: numpy.random.Generator) -> Part:
    up, around = chance.uniform(-1, 1, count), chance.uniform(0, 2 * numpy.pi, count)
    level = numpy.sqrt(1 - up * up)
    outward = numpy.column_stack([level * numpy.cos(around), level * numpy.sin(around), up])
    middles = numpy.column_stack([(chance.integers(LENGTH // PLOT, size=count) + 0.5) * PLOT,
                                  chance.choice([-7, 7], count), numpy.full(count, 4.5)])
    offsets = outward * chance.uniform(1.1, 2.2, (count, 1))
    return middles + offsets, numpy.outer(1 + offsets[:, 2] / 7, [0.22, 0.38, 0.16])


def las_points(count: int, chance: numpy.random.Generator) -> bytes:
    counts = [count // 2, count * 35 // 100]
    counts.append(count - sum(counts))
    parts = [part(some, chance) for part, some in zip((paving, fronts, crowns), counts)]
    places, colors = (numpy.concatenate(columns) for columns in zip(*parts))
    points = numpy.zeros(count, LAS_POINT)
    points["millimetres"] = numpy.rint(1000 * chance.normal(places, 0.003))
    points["color"] = 65535 * (colors * chance.normal(1, 0.04, (count, 1))).clip(0, 1)
    points["classification"] = numpy.repeat([2, 6, 5], counts)
    return bytes(points[chance.permutation(count)].tobytes())


def las_header(count: int) -> bytes:
    header = bytearray(HEADER_BYTES)
    header[:4], header[24:26] = b"LASF", (1, 2)
    struct.pack_into("<HIIBHI", header, 94, HEADER_BYTES, HEADER_BYTES, 0, 2, LAS_POINT.itemsize,
                     count)
    struct.pack_into("<3d", header, 131, 0.001, 0.001, 0.001)
    struct.pack_into("<6d", header, 179, LENGTH + 1, -1, HALF_WIDTH + 1, -HALF_WIDTH - 1,
                     EAVES + 1, -1)
    return bytes(header)


def write_street(folder: Path, count: int) -> Path:
    """Returns the deck. Its camera follows a car for 211 frames."""
    chance, batch = numpy.random.default_rng(1987), 500_000
    with open(folder / "street.las", "wb") as scan:
        scan.write(las_header(count))
        for first in range(0, count, batch):
            scan.write(las_points(min(batch, count - first), chance))
    rows = (f"{second},{35 + 15 * second},-1.8\n" for second in range(8))
    (folder / "ahead.csv").write_text("time [s],x [m],y [m]\n" + "".join(rows))
    deck = folder / "street.toml"
    deck.write_text(DECK)
    return deck


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("points", type=int)
    options = parser.parse_args()
    write_street(options.folder, options.points)


if __name__ == "__main__":
    main()
