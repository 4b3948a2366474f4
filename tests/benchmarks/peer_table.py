"""Prints crashreel's time beside what users would run instead.

    xvfb-run -a -s '-screen 0 1920x1080x24' python3 tests/benchmarks/peer_table.py BUILD/bin
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import numpy
import numpy.typing

import hidden_lines
from inputs import write_embankment
from measure import EXAMPLES, ROLLOVER, Command, Cost, cost_of, typical_cost, typical_costs
from network_traffic import write_network_traffic
from street_mesh import write_street_mesh
from street_scan import write_street

PEERS = Path(__file__).resolve().parent / "peers"
TAPE = EXAMPLES / "runs" / "rollover.tape"
# These make x264 choose the frame types that crashreel gives it, and so spare it the same work.
SAME_FRAME_TYPES = "b-adapt=0:scenecut=0"


def shown(cost: Cost) -> str:
    return f"{cost.seconds:.3g} s" + (f", {cost.megabytes:.0f} MB" if cost.megabytes else "")


def print_row(work: str, ours: Cost, peer_name: str, peer: Cost) -> None:
    ratio = (f"{peer.seconds / ours.seconds:.1f}x faster" if peer.seconds > ours.seconds
             else f"{ours.seconds / peer.seconds:.2f}x its time")
    print(f"| {work} | {shown(ours)} | {peer_name} | {shown(peer)} | **{ratio}** |", flush=True)


def compare(work: str, ours: Command, peer_name: str, peer: Command, runs: int) -> None:
    own_cost, peer_cost = typical_costs([ours, peer], runs)
    print_row(work, own_cost, peer_name, peer_cost)


def vtk(deck: Path, output: Path, *flags: str) -> list[str | Path]:
    return [sys.executable, PEERS / "vtk_movie.py", deck.parent / "embankment.csv", TAPE, output,
            "--preset", "superfast", "--crf", "20", "--x264-params", SAME_FRAME_TYPES, *flags]


def beside_encoder(work: str, program: Path, deck: Path, folder: Path, runs: int = 5,
                   less_loading: bool = True) -> Cost:
    """Prints a movie's row beside x264 on its own frames, and returns the cost of loading."""
    cost_of([program, "render", deck, "-o", folder / "%03d.png"])
    cost_of(["ffmpeg", "-r", "30", "-i", folder / "%03d.png", "-vf", "scale=out_color_matrix=bt709",
             "-pix_fmt", "yuv420p", folder / "frames.y4m"])
    encoder: list[str | Path] = ["ffmpeg", "-y", "-i", folder / "frames.y4m", "-c:v", "libx264",
                                 "-preset", "superfast", "-crf", "20"]
    ours, loading, plain, spared = typical_costs(
        [[program, "render", deck, "-o", folder / "movie.mp4"],
         [program, "render", deck, "--size", "160x90", "-o", folder / "tiny.png"],
         [*encoder, folder / "alone.mp4"],
         [*encoder, "-x264-params", SAME_FRAME_TYPES, folder / "alone.mp4"]], runs)
    if less_loading:
        work += ", loading aside"
        ours = Cost(ours.seconds - loading.seconds, 0, ours.megabytes)
    print(f"| {work} | {shown(ours)} | x264 alone | {plain.seconds:.3g} s ({spared.seconds:.3g} s) "
          f"| **{ours.seconds / plain.seconds:.2f}x its time** "
          f"({ours.seconds / spared.seconds:.2f}x) |", flush=True)
    return loading


def movie(programs: Path, folder: Path) -> None:
    program, output = programs / "crashreel", folder / "movie.mp4"
    compare("`rollover.toml`, 211 frames", [program, "render", ROLLOVER, "-o", output],
            "VTK piped to ffmpeg", vtk(ROLLOVER, output), 5)
    beside_encoder("The same", program, ROLLOVER, folder, less_loading=False)


def still(programs: Path, folder: Path) -> None:
    output = folder / "still.png"
    compare("One PNG, whole process", [programs / "crashreel", "render", ROLLOVER, "-o", output],
            "VTK", vtk(ROLLOVER, output), 9)


def dense_movie(programs: Path, folder: Path) -> None:
    deck, output = write_embankment(folder, 500_000), folder / "dense.mp4"
    print_row("61 frames over a million triangles, from the survey file",
              typical_cost([programs / "crashreel", "render", deck, "--to", "2", "-o", output]),
              "VTK piped to ffmpeg", cost_of(vtk(deck, output, "--seconds", "2")))


def lines(programs: Path, folder: Path) -> None:
    for scene in ("hills", "rings"):
        row = hidden_lines.compare(programs, scene)
        print_row(f"Hidden lines on a million triangles ({scene})", Cost(row.crashreel, 0, 0),
                  "Blender's Line Art", Cost(row.blender, 0, 0))
    hidden_lines.write_scene(folder, "hills", 40_000)
    print_row("An example's hidden-line PDF, whole process",
              Cost(hidden_lines.example_pdf_seconds(programs), 0, 0),
              "Blender on 40,000 triangles, whole process",
              typical_cost(hidden_lines.blender_command(folder / "mesh.obj")))


def triangulation(programs: Path, folder: Path) -> None:
    survey = write_embankment(folder, 1_000_000).parent / "embankment.csv"
    print_row("A million points, file to triangulation",
              typical_cost([programs / "crashreel", "terrain", survey]), "NumPy and SciPy",
              cost_of([sys.executable, PEERS / "scipy_terrain.py", survey]))


def plots(programs: Path, folder: Path) -> None:
    names = {"ax": "g", "ay": "g", "az": "g", "roll_rate": "deg/s", "pitch_rate": "deg/s",
             "yaw_rate": "deg/s"}
    time = numpy.arange(1_000_000) / 1000
    noise = numpy.random.default_rng(1).normal(0, 0.1, (len(names), len(time)))
    signals = [numpy.sin(time / (3 + k)) + own for k, own in enumerate(noise)]
    drive = [20 * time, 50 * numpy.sin(time / 40)]
    table, output = folder / "log.csv", folder / "plots.pdf"
    cases: list[tuple[str, list[str], list[numpy.typing.ArrayLike]]] = [
        ("Six plots of a million rows, as PDF", [], []),
        ("The same, with positions", ["x [m]", "y [m]"], [*drive])]
    for work, headings, columns in cases:
        header = ["time [s]", *headings, *(f"{name} [{unit}]" for name, unit in names.items())]
        numpy.savetxt(table, numpy.column_stack([time, *columns, *signals]), "%.5f", ",",
                      header=",".join(header), comments="")
        compare(work, [programs / "crashreel", "figure", "plots", table, "--plots", ",".join(names),
                       "-o", output], "pandas and matplotlib",
                [sys.executable, PEERS / "matplotlib_plots.py", table, output], 5)


def panels(programs: Path, folder: Path) -> None:
    beside_encoder("`lane-change.toml`, 211 frames with four panels and arrows",
                   programs / "crashreel", EXAMPLES / "decks" / "lane-change.toml", folder,
                   less_loading=False)


def mesh(programs: Path, folder: Path) -> None:
    loading = beside_encoder("A textured mesh of 5 million faces, 211 frames",
                             programs / "crashreel", write_street_mesh(folder, 5_000_000), folder,
                             runs=3)
    print(f"| Loading that mesh, from OBJ | {shown(loading)} | | | |", flush=True)


def night(programs: Path, folder: Path) -> None:
    """A drive at 90 km/h past 50 lamps, on alternate sides of a street with buildings."""
    deck = folder / "night.toml"
    tables = ['units = "m"\n[light]\nsun = [0, -30]',
              "[[road]]\npath = [[-100, 0], [900, 0]]\nsidewalk = 2",
              "[[vehicle]]\npath = [[-5, -1.8], [620, -1.8]]\nspeeds = [[0, 25], [25, 25]]"]
    for x, y in ((0, -3), (12.5, 3)):
        tables.append(f"[[lamp]]\nalong = [[{x}, {y}], [{x + 600}, {y}]]\nevery = 25")
    for i in range(16):
        x, side = 40 * i, 1 if i % 2 else -1
        outline = [[x, 10 * side], [x + 28, 10 * side], [x + 28, 22 * side], [x, 22 * side]]
        tables.append(f"[[solid]]\noutline = {outline}\nstoreys = {2 + i % 3}")
    deck.write_text("\n".join(tables))
    beside_encoder("A night drive past 50 lamps and 16 buildings, 751 frames",
                   programs / "crashreel", deck, folder, runs=3)


def town(programs: Path, folder: Path) -> None:
    public = os.environ.get("CRASHREEL_PUBLIC_DATA")
    if not public or not (network := Path(public) / "roads" / "carla-Town03.xodr").exists():
        print("town is skipped: CRASHREEL_PUBLIC_DATA has no roads/carla-Town03.xodr",
              file=sys.stderr)
        return
    program = programs / "crashreel"
    deck = write_network_traffic(folder, network, 200)
    beside_encoder("CARLA's Town03 with 200 vehicles, 211 frames", program, deck, folder)
    first = typical_cost([program, "render", network, "-o", folder / "still.png"], 9)
    print(f"| A first still of that town, from the file | {shown(first)} | | | |", flush=True)


def scan(programs: Path, folder: Path) -> None:
    deck, output = write_street(folder, 20_000_000), folder / "movie.mp4"
    ours = typical_cost([programs / "crashreel", "render", deck, "-o", output])
    # VTK would take ten minutes, so its time for 211 frames is worked out from 1 and 22.
    peer: list[str | Path] = [sys.executable, PEERS / "vtk_scan_movie.py", folder / "street.las",
                              output, "--frames"]
    first, some = cost_of([*peer, "1"]), cost_of([*peer, "22"])
    whole = Cost(first.seconds + 10 * (some.seconds - first.seconds), 0, some.megabytes)
    print_row("A drive through a scan of 20 million points, from the file, 211 frames", ours,
              "VTK piped to ffmpeg, scaled from 22 frames", whole)


def large_scan(programs: Path, folder: Path) -> None:
    """Its file takes 5.2 GB."""
    deck = write_street(folder, 200_000_000)
    first = cost_of([programs / "crashreel", "render", deck, "-o", folder / "still.png"])
    print(f"| A first still of 200 million points, from the file | {shown(first)} | | | |",
          flush=True)


def main() -> None:
    cases = {case.__name__: case
             for case in (movie, still, dense_movie, lines, triangulation, plots, panels, town,
                          night, mesh, scan, large_scan)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("cases", nargs="*", default=list(cases))
    arguments = parser.parse_args()
    print("| work | crashreel | peer | its cost | ratio |\n|---|---|---|---|---|")
    for name in arguments.cases:
        with tempfile.TemporaryDirectory() as folder:
            cases[name](arguments.programs, Path(folder))


if __name__ == "__main__":
    main()
