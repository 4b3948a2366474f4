"""Writes a made-up street as a textured mesh, as photogrammetry would, with a deck to drive it.

    python3 tests/benchmarks/street_mesh.py FOLDER FACES

The street has kerbs, lines, houses, trees over the road and a footbridge. It is in UTM coordinates,
rough by a few millimetres, and the same every time.
"""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy
import numpy.typing
from PIL import Image

Array: TypeAlias = numpy.typing.NDArray[numpy.float64]
ORIGIN = (512_000.0, 5_403_000.0, 210.0)
LENGTH, HALF_WIDTH, TEXEL, ATLAS = 200, 16, 0.02, 4096
LATTICE = numpy.random.default_rng(7).uniform(-1, 1, (64, 64, 64))


@dataclass(frozen=True)
class Chart:
    """A surface over the unit square, which is one island of a texture."""
    size: tuple[float, float]
    points: Callable[[Array, Array], Array]
    colors: Callable[[Array], Array]


def noise(points: Array, cell: float) -> Array:
    low = numpy.floor(points / cell)
    share, index = points / cell - low, low.astype(int)
    total = numpy.zeros(points.shape[:-1])
    for corner in numpy.ndindex(2, 2, 2):
        weight = numpy.where(corner, share, 1 - share).prod(axis=-1)
        total += weight * LATTICE[tuple(numpy.moveaxis((index + corner) % 64, -1, 0))]
    return total


def mottled(colors: Array, points: Array, depth: float) -> Array:
    return colors * (1 + depth * (noise(points, 1.3) + noise(points, 0.11)))[..., None]


def road_height(x: Array, y: Array) -> Array:
    kerb = 0.13 * numpy.clip((numpy.abs(y) - 4) / 0.05, 0, 1)
    return 0.015 * x - 0.02 * numpy.minimum(numpy.abs(y), 4) + kerb


def ground_points(west: float, south: float, s: Array, t: Array) -> Array:
    x, y = west + 8 * s, south + 8 * t
    return numpy.stack([x, y, road_height(x, y)], axis=-1)


def ground_colors(points: Array) -> Array:
    x, y = points[..., 0:1], numpy.abs(points[..., 1:2])
    line = ((y < 0.06) & (x % 9 < 3)) | (numpy.abs(y - 3.6) < 0.06)
    joint = (y > 4) & (y < 6.5) & ((x % 0.9 < 0.03) | (numpy.abs(y - 4.2) < 0.02))
    colors = numpy.select([line, joint, y < 4, y < 6.5],
                          [(228, 228, 220), (120, 116, 110), (88, 88, 92), (168, 163, 154)],
                          (92, 122, 62))
    return mottled(colors, points, 0.07)


def wall_points(start: Array, along: Array, up: Array, s: Array, t: Array) -> Array:
    return start + s[..., None] * along + t[..., None] * up


def wall_colors(tint: Array, floor: float, points: Array) -> Array:
    along, z = points[..., 0:1] + points[..., 1:2], points[..., 2:3] - floor
    window = (numpy.abs(along % 2.5 - 1.25) < 0.55) & (numpy.abs(z % 3 - 1.7) < 0.7) & (z < 5.5)
    return mottled(numpy.where(window, (52, 66, 80), tint), points, 0.05)


def block(low: Array, size: Array, tint: Array) -> Iterator[Chart]:
    x, y, z = numpy.diag(size)
    for start, along, up, light in ((low, x, z, 1.0), (low + x, y, z, 0.75),
                                    (low + x + y, -x, z, 0.7), (low + y, -y, z, 0.9),
                                    (low + z, x, y, 0.6), (low + y, x, -y, 0.4)):
        if light > 0.4 or size[2] < 2:
            yield Chart((math.hypot(*along), math.hypot(*up)),
                        partial(wall_points, start, along, up),
                        partial(wall_colors, tint * light, low[2]))


def tree_points(foot: Array, s: Array, t: Array) -> Array:
    turn, crown = math.tau * s, numpy.clip((t - 0.25) / 0.75, 0, 1)
    radius = 0.22 * (1 - crown) + 3 * numpy.sin(math.pi * crown)
    z = 14 * numpy.minimum(t, 0.25) + 2.4 * (1 - numpy.cos(math.pi * crown))
    points = foot + numpy.stack([radius * numpy.cos(turn), radius * numpy.sin(turn), z], axis=-1)
    lumps = 0.035 * noise(points, 1.0) + 0.01 * noise(points, 0.3)
    return points + (points - foot) * (lumps * radius)[..., None] * (1, 1, 0.3)


def tree_colors(foot: Array, points: Array) -> Array:
    z = points[..., 2:3] - foot[2]
    return mottled(numpy.where(z < 3.5, (86, 68, 52), z * (7, 10, 4) + (24, 36, 20)), points, 0.25)


def charts() -> Iterator[Chart]:
    random = numpy.random.default_rng(11)
    for west in range(0, LENGTH, 8):
        for south in range(-HALF_WIDTH, HALF_WIDTH, 8):
            yield Chart((8, 8), partial(ground_points, west, south), ground_colors)
    for x in range(6, LENGTH - 14, 22):
        for y in (8.5, -14.5):
            yield from block(numpy.array([x, y, 0.015 * x]), numpy.array([12, 6, 6.5]),
                             numpy.array([205, 170, 145]) + random.uniform(-25, 25, 3))
        foot = numpy.array([x + 17, 5.3 if x % 44 < 22 else -5.3, 0.015 * (x + 17)])
        yield Chart((14, 11), partial(tree_points, foot), partial(tree_colors, foot))
    yield from block(numpy.array([76, -8.5, 6.2]), numpy.array([3, 17, 0.9]),
                     numpy.array([170, 170, 168]))


def sampled(chart: Chart, spacing: float) -> tuple[Array, Array]:
    """Its points at about this spacing, and where each lies in the unit square."""
    s, t = numpy.meshgrid(*(numpy.linspace(0, 1, round(side / spacing) + 2) for side in chart.size))
    return chart.points(s, t), numpy.stack([s, t], axis=-1)


def rows(form: str, numbers: Array) -> str:
    count: int = numbers.size // numbers.shape[-1]
    return form * count % tuple(numbers.ravel().tolist())


def write_street_mesh(folder: Path, faces: int) -> Path:
    """Returns the deck, whose movie has 211 frames."""
    folder.mkdir(parents=True, exist_ok=True)
    all_charts = sorted(charts(), key=lambda chart: -chart.size[1])
    spacing = math.sqrt(2 * sum(math.prod(chart.size) for chart in all_charts) / faces)
    atlases: list[Image.Image] = []
    left, top, shelf, count = ATLAS, ATLAS, 0, 1
    with open(folder / "street.obj", "w") as obj:
        obj.write("mtllib street.mtl\n")
        for chart in all_charts:
            texels = numpy.pad(chart.colors(sampled(chart, TEXEL)[0]),
                               ((8, 8), (8, 8), (0, 0)), "edge")
            height, width = texels.shape[:2]
            if left + width > ATLAS:
                left, top, shelf = 0, top + shelf, height
            if top + height > ATLAS:
                left, top, shelf = 0, 0, height
                atlases.append(Image.new("RGB", (ATLAS, ATLAS), (110, 110, 105)))
                obj.write(f"usemtl atlas{len(atlases)}\n")
            atlases[-1].paste(Image.fromarray(texels.clip(0, 255).astype(numpy.uint8)), (left, top))
            points, places = sampled(chart, spacing)
            points += 0.004 * noise(points, 0.17)[..., None]
            places = (places * (width - 17, height - 17) + (left + 8.5, top + 8.5)) / ATLAS
            grid = count + numpy.arange(points[..., 0].size).reshape(points.shape[:2])
            a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
            obj.write(rows("v %.4f %.4f %.4f\n", points + ORIGIN))
            obj.write(rows("vt %.6f %.6f\n", places * (1, -1) + (0, 1)))
            obj.write(rows("f %d/%d %d/%d %d/%d\n" * 2,
                           numpy.stack([a, b, c, a, c, d], axis=-1).repeat(2, axis=-1)))
            left, count = left + width, count + grid.size
    with open(folder / "street.mtl", "w") as materials:
        for number, atlas in enumerate(atlases, 1):
            atlas.save(folder / f"street{number}.jpg", quality=92)
            materials.write(f"newmtl atlas{number}\nmap_Kd street{number}.jpg\n")
    east, north = ORIGIN[0], ORIGIN[1] - 1.8
    deck = folder / "street.toml"
    deck.write_text(f'units = "m"\n[terrain]\nfile = "street.obj"\n[[vehicle]]\nname = "car"\n'
                    f"path = [[{east + 20}, {north}], [{east + 125}, {north}]]\n"
                    'speeds = [[0, 15], [7, 15]]\n[output]\ncamera = "chase"\n')
    return deck


if __name__ == "__main__":
    print(write_street_mesh(Path(sys.argv[1]), int(sys.argv[2])))
