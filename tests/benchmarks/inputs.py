"""Seeded, synthetic inputs of any size."""

import math
import random
from pathlib import Path

from measure import EXAMPLES, ROLLOVER, cost_of


def write_embankment(folder: Path, points: int) -> Path:
    """The rollover example on a scattered survey with 1 cm of noise. Returns its deck."""
    folder.mkdir(exist_ok=True)
    chance = random.Random(1969)
    with (folder / "embankment.csv").open("w") as survey:
        survey.write("Point,Northing,Easting,Elevation\n")
        for number in range(points):
            x, y = chance.uniform(-60, 200), chance.uniform(-60, 60)
            fall = min(max(-y - 6, 0) / 3, 4.5)
            hills = min(max(abs(y) - 25, 0) / 10, 2) * math.sin(x / 23) * math.cos(y / 17)
            z = hills - fall + chance.gauss(0, 0.01)
            survey.write(f"{number},{y:.3f},{x:.3f},{z:.3f}\n")
    deck = folder / "site.toml"
    deck.write_text(ROLLOVER.read_text().replace("../runs", str(EXAMPLES / "runs")))
    return deck


def write_drive(folder: Path, seconds: int) -> Path:
    """A winding drive at 100 rows a second."""
    tape = folder / f"drive{seconds}.csv"
    with tape.open("w") as rows:
        rows.write("time [s],x [m],y [m]\n")
        for row in range(seconds * 100 + 1):
            rows.write(f"{row / 100},{row / 5},{30 * math.sin(row / 700):.4f}\n")
    return tape


def write_traffic(folder: Path, vehicles: int) -> Path:
    """Ten lanes of cars for seven seconds, all in the view of one fixed camera."""
    with (folder / f"traffic{vehicles}.csv").open("w") as rows:
        rows.write("id,time [s],x [m],y [m]\n")
        for car in range(vehicles):
            for row in range(71):
                rows.write(f"{car},{row / 10},{car // 10 * 9 + row * 0.6:.2f},{car % 10 * 3.6}\n")
    deck = folder / f"traffic{vehicles}.toml"
    deck.write_text('units = "m"\n[[road]]\npath = [[-100, 16.2], [2000, 16.2]]\nlanes = 10\n'
                    f'[[vehicle]]\ntape = "traffic{vehicles}.csv"\n'
                    "[camera.bridge]\nat = [-45, -10, 25]\nlook_at = [50, 16, 0]\nfocal = 35\n")
    return deck


def write_town(folder: Path, solids: int) -> Path:
    """Blocks of seeded heights beside the skid example's road."""
    chance = random.Random(1969)
    side = math.isqrt(solids)
    text = [f'units = "m"\n[[vehicle]]\ntape = "{EXAMPLES / "runs" / "skid.tape"}"\n'
            '[camera.high]\nat = [20, -60, 45]\nlook_at = "skid"\nfocal = 30\n']
    for block in range(solids):
        x, y = (block % side - side // 3) * 18, 25 + block // side * 18
        text.append(f"[[solid]]\nheight = {chance.uniform(4, 20):.1f}\n"
                    f"outline = {[[x, y], [x + 11, y], [x + 11, y + 11], [x, y + 11]]}\n")
    deck = folder / f"town{solids}.toml"
    deck.write_text("".join(text))
    return deck


def write_props(folder: Path, props: int, kinds: tuple[str, ...]) -> Path:
    """Props of these kinds in turn, scattered on both sides of the skid example's road."""
    chance = random.Random(1969)
    text = [f'units = "m"\n[[vehicle]]\ntape = "{EXAMPLES / "runs" / "skid.tape"}"\n'
            "[[road]]\npath = [[-150, 0], [120, 0]]\n"]
    for prop in range(props):
        x, y = chance.uniform(-120, 120), chance.choice((-1, 1)) * chance.uniform(9, 120)
        text.append(f'[[prop]]\nkind = "{kinds[prop % len(kinds)]}"\nat = [{x:.2f}, {y:.2f}]\n')
    deck = folder / f"props{props}.toml"
    deck.write_text("".join(text))
    return deck


def write_heap(folder: Path, vehicles: int) -> Path:
    """Cars that lie inside one another as they drive along one lane for seven seconds."""
    chance = random.Random(1969)
    tape = folder / f"heap{vehicles}.csv"
    with tape.open("w") as rows:
        rows.write("id,time [s],x [m],y [m]\n")
        for car in range(vehicles):
            x, y, speed = chance.uniform(0, 3), chance.uniform(0, 1), chance.uniform(10, 10.1)
            for row in range(71):
                rows.write(f"{car},{row / 10},{x + speed * row / 10:.3f},{y:.3f}\n")
    deck = tape.with_suffix(".toml")
    deck.write_text(f'units = "m"\ncompare = false\n[[vehicle]]\ntape = "{tape.name}"\n')
    return deck


def write_star(folder: Path, roads: int) -> Path:
    """Straight roads of 200 m that all cross at one point."""
    text = ['units = "m"\n[camera.high]\nat = [0, -120, 90]\nlook_at = [0, 0, 0]\n']
    for road in range(roads):
        x, y = 100 * math.cos(math.pi * road / roads), 100 * math.sin(math.pi * road / roads)
        text.append(f"[[road]]\npath = [[{-x:.3f}, {-y:.3f}], [{x:.3f}, {y:.3f}]]\n")
    deck = folder / f"star{roads}.toml"
    deck.write_text("".join(text))
    return deck


def write_dolly_town(folder: Path, solids: int) -> Path:
    """Buildings of uneven size on a grid of 30 m, with a dolly that crosses them in one leg."""
    chance = random.Random(1969)
    side = math.isqrt(solids)
    text = ['units = "m"\n[camera.dolly]\navoid = 1.5\nazimuth = 0\n'
            "[[camera.dolly.key]]\ntime = 0\nat = [0, 0, 2]\n"
            f"[[camera.dolly.key]]\ntime = 60\nat = [{30 * side + 2}, {21 * side}, 2]\n"]
    for block in range(solids):
        corner = 30 * (block % side), 30 * (block // side)
        west, south = (round(start + chance.uniform(2, 10), 2) for start in corner)
        east, north = (round(start + chance.uniform(20, 28), 2) for start in corner)
        text.append("[[solid]]\nheight = 8\n"
                    f"outline = {[[west, south], [east, south], [east, north], [west, north]]}\n")
    deck = folder / f"dolly{solids}.toml"
    deck.write_text("".join(text))
    return deck


def write_aerial(folder: Path, side: int) -> Path:
    """A photograph of 300 m by 300 m over the rollover example, with its world file."""
    image = folder / f"aerial{side}.jpg"
    cost_of(["ffmpeg", "-y", "-f", "lavfi", "-i", f"testsrc2=size={side}x{side}", "-frames:v", "1",
             image])
    image.with_suffix(".jgw").write_text(f"{300 / side}\n0\n0\n{-300 / side}\n-80\n150\n")
    return image


def write_film(folder: Path) -> Path:
    """Seven seconds of 1920x1080 film."""
    film = folder / "film.mp4"
    cost_of(["ffmpeg", "-y", "-f", "lavfi", "-i", "testsrc2=size=1920x1080:rate=30:duration=7.1",
             "-preset", "superfast", film])
    return film
