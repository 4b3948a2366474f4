"""Makes the example's textured van, which is no real vehicle: van.obj, van.mtl and van.png.

    python3 scripts/example_van.py examples/decks
"""

import math
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float, float]
Place = tuple[float, float]

REAR, FRONT, HALF_WIDTH, ROOF, BELT = -2.6, 2.6, 0.98, 2.2, 1.25
AXLES, RADIUS, ARCH = (1.65, -1.6), 0.35, 0.42
WHITE, TEAL, ORANGE, DARK, GREY = "#eceae4", "#14707d", "#ee8a1c", "#26282b", "#9a9da2"
SIDE, SCALE = 1024, 120  # The picture's pixels, and how many of them make a metre.
# The pixel at the origin of each view in the picture.
VIEWS = {"left": (330, 280), "right": (330, 570), "top": (330, 730), "front": (820, 280),
         "rear": (820, 570), "wheel": (820, 800)}


def pixel(view: str, point: Point) -> Place:
    x, y, z = point
    across, up = {"left": (-x, z), "right": (x, z), "top": (x, y), "front": (y, z),
                  "rear": (-y, z), "wheel": (3 * x, 3 * z)}[view]
    return VIEWS[view][0] + SCALE * across, VIEWS[view][1] - SCALE * up


def paint_texture() -> Image.Image:
    fine = 4
    image = Image.new("RGB", (SIDE * fine, SIDE * fine), WHITE)
    pen = ImageDraw.Draw(image)

    def at(view: str, across: float, z: float) -> Place:
        x, y = pixel(view, (across, across, z))
        return fine * x, fine * y

    def block(view: str, low: Place, high: Place, color: str, line: int = 0) -> None:
        (x0, y0), (x1, y1) = at(view, *low), at(view, *high)
        pen.rounded_rectangle((min(x0, x1), y1, max(x0, x1), y0), 3 * fine,
                              None if line else color, color, line)

    def disc(view: str, x: float, z: float, radius: float, color: str) -> None:
        pen.polygon([at(view, x + radius * math.cos(i / 16), z + radius * math.sin(i / 16))
                     for i in range(101)], color)

    def text(view: str, place: Place, words: str, height: float, color: str) -> None:
        font = ImageFont.truetype("Inter-Bold.otf", round(height * SCALE * fine))
        pen.text(at(view, *place), words, color, font, anchor="mm")

    for view in ("left", "right"):
        for color, lift in ((ORANGE, 0.09), (TEAL, 0.0)):
            sweep = [at(view, x / 10, 0.78 + lift + 0.022 * (2.7 - x / 10) ** 2)
                     for x in range(-27, 28)]
            pen.polygon([*sweep, at(view, 2.7, 0.2), at(view, -2.7, 0.2)], color)
        block(view, (-2.7, 0.1), (2.7, 0.46), DARK)
        for axle in AXLES:
            disc(view, axle, RADIUS, ARCH + 0.05, DARK)
        for start, end in ((0.45, 1.18), (-0.95, 0.38)):
            block(view, (start, 0.5), (end, 1.22), DARK, 3)
            block(view, (start + 0.07, 1.1), (start + 0.25, 1.15), DARK)
        text(view, (-1.0, 1.72), "EXAMPLE", 0.44, TEAL)
        text(view, (-0.6, 1.41), "a made-up van", 0.17, DARK)
    for view in ("front", "rear"):
        block(view, (-1.1, 0.1), (1.1, 0.6), DARK)
        block(view, (-0.26, 0.44), (0.26, 0.56), WHITE)
        text(view, (0, 0.5), "SAMPLE", 0.1, DARK)
    block("front", (-0.5, 0.64), (0.5, 0.95), DARK)
    for bar in (0.7, 0.78, 0.86):
        block("front", (-0.45, bar), (0.45, bar + 0.025), GREY)
    block("rear", (-1.1, 0.6), (1.1, 1.4), TEAL)
    text("rear", (0, 1.72), "EXAMPLE", 0.27, TEAL)
    for side in (-1, 1):
        block("front", (0.55 * side, 0.76), (0.9 * side, 0.95), DARK)
        block("front", (0.57 * side, 0.78), (0.88 * side, 0.93), "#cfd8de")
        block("rear", (0, 0.62), (0.76 * side, 2.05), DARK, 3)
        block("rear", (0.8 * side, 0.8), (0.93 * side, 1.3), "#a8151a")
    disc("wheel", 0, 0, RADIUS + 0.05, "#1f2022")
    disc("wheel", 0, 0, 0.22, "#b9bcc1")
    disc("wheel", 0, 0, 0.05, DARK)
    for spoke in range(5):
        disc("wheel", 0.14 * math.cos(spoke * math.tau / 5), 0.14 * math.sin(spoke * math.tau / 5),
             0.045, DARK)
    return image.resize((SIDE, SIDE), Image.LANCZOS).quantize(128)


class ObjText:
    def __init__(self) -> None:
        self.points: dict[str, int] = {}
        self.places: dict[str, int] = {}
        self.lines: list[str] = []
        self.material = ""

    def face(self, corners: list[Point], material: str, places: list[Place]) -> None:
        if material != self.material:
            self.material = material
            self.lines.append(f"usemtl {material}")
        words = []
        for (x, y, z), (across, down) in zip(corners, places):
            point = self.points.setdefault(f"v {x:.3f} {y:.3f} {z:.3f}", len(self.points) + 1)
            place = self.places.setdefault(f"vt {across / SIDE:.4f} {1 - down / SIDE:.4f}",
                                           len(self.places) + 1)
            words.append(f"{point}/{place}")
        self.lines.append("f " + " ".join(words))

    def panel(self, corners: list[Point], material: str, view: str) -> None:
        self.face(corners, material, [pixel(view, corner) for corner in corners])

    def text(self) -> str:
        return "\n".join(["# A made-up van.", "mtllib van.mtl", *self.points, *self.places,
                          *self.lines, ""])


def section(x: float) -> list[Point]:
    """The left half of the body, from the middle of its floor to the middle of its roof."""
    profile = [(REAR, 2.13), (-2.5, ROOF), (0.6, ROOF), (0.9, 2.14), (1.05, 2.05), (1.75, 1.33),
               (2.1, 1.22), (2.45, 1.1), (FRONT, 1.0)]
    top = next(z0 + (z1 - z0) * (x - x0) / (x1 - x0)
               for (x0, z0), (x1, z1) in zip(profile, profile[1:]) if x <= x1)
    gap = min(abs(x - axle) for axle in AXLES)
    floor = RADIUS + math.sqrt(ARCH**2 - gap**2) if gap < ARCH - 1e-6 else 0.28
    width = HALF_WIDTH - 0.5 * max(x - 2.1, 0) ** 2 - 4 * max(-2.5 - x, 0) ** 2
    belt = min(BELT, top - 0.16)
    lean = 0.11 * (top - belt)
    return [(x, 0, 0.26), (x, width - 0.025, floor), (x, width, 0.8), (x, width - 0.01, belt),
            (x, width - lean - 0.01, top - 0.15), (x, width - lean - 0.05, top - 0.05),
            (x, width - lean - 0.14, top - 0.01), (x, 0.4, top + 0.01), (x, 0, top + 0.02)]


def add_body(obj: ObjText) -> None:
    arches = [axle + ARCH * math.cos(math.pi * i / 12) for axle in AXLES for i in range(13)]
    stations = sorted({REAR, -2.5, 0.5, 0.6, 0.9, 1.05, 1.75, 2.1, 2.3, 2.45, FRONT, *arches})
    obj.lines.append("o body")
    for strip in range(8):
        for start, end in zip(stations, stations[1:]):
            behind, ahead = section(start), section(end)
            left = [behind[strip], behind[strip + 1], ahead[strip + 1], ahead[strip]]
            glass = (strip == 3 and 0.5 <= start < 1.7) or (strip > 5 and 1.05 <= start < 1.75)
            material = "glass" if glass else "underside" if strip == 0 else "paint"
            obj.panel(left, material, "left" if strip < 5 else "top")
            obj.panel([(x, -y, z) for x, y, z in reversed(left)], material,
                      "right" if strip < 5 else "top")
    for station, view in ((FRONT, "front"), (REAR, "rear")):
        half = section(station)
        ring = half + [(x, -y, z) for x, y, z in reversed(half[1:-1])]
        obj.panel(ring if view == "front" else ring[::-1], "paint", view)


def add_wheel(obj: ObjText, axle: float, side: int) -> None:
    obj.lines.append(f"o wheel-{'front' if axle > 0 else 'rear'}-{'left' if side > 0 else 'right'}")
    profile = [(0.0, 0.74), (0.32, 0.73), (RADIUS, 0.76), (RADIUS, 0.92), (0.32, 0.95),
               (0.22, 0.945), (0.2, 0.92), (0.0, 0.94)]
    for (r0, y0), (r1, y1) in zip(profile, profile[1:]):
        for step in range(24):
            first, second = math.tau * step / 24, math.tau * (step + 1) / 24
            ring = [(r0, y0, first), (r1, y1, first), (r1, y1, second), (r0, y0, second)]
            around = [(r * math.cos(angle), side * y, r * math.sin(angle))
                      for r, y, angle in ring[::side]]
            obj.face([(axle + x, y, RADIUS + z) for x, y, z in around],
                     "rim" if y0 > 0.9 and r0 < 0.3 else "tyre",
                     [pixel("wheel", corner) for corner in around])


def main() -> None:
    folder = Path(sys.argv[1])
    obj = ObjText()
    add_body(obj)
    for axle in AXLES:
        for side in (1, -1):
            add_wheel(obj, axle, side)
    (folder / "van.obj").write_text(obj.text())
    (folder / "van.mtl").write_text(
        "newmtl paint\nmap_Kd van.png\n\nnewmtl rim\nPr 0.4\nmap_Kd van.png\n\n"
        "newmtl tyre\nKd 0.13 0.13 0.14\n\nnewmtl underside\nKd 0.1 0.1 0.1\n\n"
        "newmtl glass\nKd 0.1 0.14 0.17\nd 0.5\n")
    paint_texture().save(folder / "van.png", optimize=True)


if __name__ == "__main__":
    main()
