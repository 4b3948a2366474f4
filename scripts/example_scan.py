#!/usr/bin/env python3
"""Writes examples/decks/lane.ply, a made-up scan of a lane with a hedge, a cottage and a tree.

It has no classes. Its coordinates are whole centimetres, which keeps it small.
"""
import math
import random
import struct
from collections.abc import Iterator
from pathlib import Path

Triple = tuple[float, float, float]
Points = Iterator[tuple[Triple, Triple]]


def shaded(color: Triple, light: float) -> Triple:
    return color[0] * light, color[1] * light, color[2] * light


def steps(low: float, high: float, step: float) -> list[float]:
    count = round((high - low) / step)
    return [low + (high - low) * (i + 0.5) / count for i in range(count)]


def rise(x: float, y: float) -> float:
    """The lane climbs to the east and has a camber. Its verges stand a little higher."""
    return 0.02 * x + (-0.02 * abs(y) if abs(y) < 3 else 0.04)


def ground() -> Points:
    for x in steps(-30, 14, 0.125):
        for y in steps(-8, 6.5, 0.125):
            color = shaded((104, 128, 68), 1 + 0.07 * math.sin(x + 2 * math.sin(y)))
            if abs(y) < 3:
                painted = abs(abs(y) - 2.69) < 0.06 or (abs(y - 0.06) < 0.06 and x % 6 < 2)
                color = (226, 226, 218) if painted else (92, 92, 96)
            elif y < 0 and abs(x) < 1.5:
                color = (168, 156, 134)
            yield (x, y, rise(x, y)), color


def hedge(west: float, east: float) -> Points:
    for x in steps(west, east, 0.07):
        for turn in steps(0, math.pi, 0.065):
            bulge = 1 + 0.04 * math.sin(3 * x + 5 * turn) + random.uniform(-0.06, 0.02)
            across = math.copysign(abs(math.cos(turn)) ** 0.4, math.cos(turn))
            up = math.sin(turn) ** 0.8 * bulge
            y = -4.1 + 0.5 * across * bulge
            light = (0.62 + 0.5 * up) * random.uniform(0.85, 1.15)
            place = x + random.uniform(-0.03, 0.03), y, rise(x, y) + 2 * up
            yield place, shaded((62, 98, 46), light)
    for x in (west, east):
        for y in steps(-4.55, -3.65, 0.06):
            for z in steps(0, 1.9, 0.06):
                yield (x + random.uniform(-0.05, 0.05), y, rise(x, y) + z), (50, 82, 38)


def cottage() -> Points:
    for x in steps(-4, 7, 0.07):
        for z in steps(0, 3.2, 0.07):
            color: Triple = (222, 212, 190)
            if abs(x - 1.5) < 0.5 and z < 2.1:
                color = (112, 44, 38)
            elif 1.8 < abs(x - 1.5) < 4 and 1 < z < 2.3 and abs(abs(x - 1.5) - 2.9) > 0.07:
                color = (48, 60, 74)
            yield (x, 6.5, z), color
        for up in steps(-0.1, 2.2, 0.075):
            yield (x, 6.5 + 1.2 * up, 3.2 + up), shaded((142, 84, 62), 1 - 0.12 * (up % 0.3 < 0.1))
    for y in steps(6.5, 11.8, 0.08):
        for z in steps(0, 5.4 - abs(y - 9.15) / 1.2, 0.08):
            yield (-4, y, z), (190, 181, 163)


def tree(x: float, y: float) -> Points:
    for z in steps(0, 3.6, 0.05):
        for turn in steps(0, 2 * math.pi, 0.3):
            yield (x + 0.2 * math.cos(turn), y + 0.2 * math.sin(turn), rise(x, y) + z), (84, 68, 52)
    for _ in range(26):
        bough = [random.uniform(-1.7, 1.7), random.uniform(-1.7, 1.7), random.uniform(-1.1, 1.3)]
        for _ in range(520):
            way = [random.gauss(0, 1) for _ in range(3)]
            reach = random.uniform(0.75, 1) / math.hypot(*way)
            dx, dy, dz = (middle + reach * part for middle, part in zip(bough, way))
            light = 0.9 + 0.08 * dz + 0.22 * reach * way[2]
            yield (x + dx, y + dy, 5 + dz), shaded((82, 120, 56), light)


def main() -> None:
    random.seed(1)
    points = [*ground(), *hedge(-22, -1.7), *hedge(1.7, 8), *cottage(), *tree(-12, 4.6)]
    header = ("ply\nformat binary_little_endian 1.0\ncomment A made-up scan, in centimetres.\n"
              f"element vertex {len(points)}\n"
              + "".join(f"property short {axis}\n" for axis in "xyz")
              + "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
              + "end_header\n")
    rows = (struct.pack("<3h3B", *(round(100 * part) for part in place),
                        *(round(level) for level in color))
            for place, color in points)
    path = Path(__file__).parent.parent / "examples/decks/lane.ply"
    path.write_bytes(header.encode() + b"".join(rows))


if __name__ == "__main__":
    main()
