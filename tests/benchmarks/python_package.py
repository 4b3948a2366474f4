"""Prints what the Python package costs, beside the C++ library and the command.

    PYTHONPATH=BUILD/python/package python3 tests/benchmarks/python_package.py BUILD/bin
"""

import json
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy

import crashreel
from measure import ROLLOVER, read_request, typical_cost


def seconds_of(work: Callable[[], object], calls: int = 1) -> float:
    """The median of five trials."""
    return sorted(timeit.repeat(work, number=calls, repeat=5))[2] / calls


def print_row(work: str, ours: float, other_name: str, other: float) -> None:
    print(f"| {work} | {ours:.3g} s | {other_name} | {other:.3g} s | {ours / other:.2f} |",
          flush=True)


def frame(program: Path) -> None:
    report = subprocess.run(
        [program.with_name("benchmarks"), "--benchmark_filter=rollover_still/pixels",
         "--benchmark_format=json", "--benchmark_min_time=2"], capture_output=True, check=True)
    in_cpp = json.loads(report.stdout)["benchmarks"][0]["real_time"] / 1000
    scene = crashreel.load(ROLLOVER, quiet=True)
    print_row("One frame, as an array", seconds_of(lambda: scene.frame(2.5), 100),
              "the same in C++", in_cpp)


def movie(program: Path, folder: Path) -> None:
    output = folder / "movie.mp4"
    print_row("The rollover movie",
              seconds_of(lambda: crashreel.load(ROLLOVER, quiet=True).render(output)),
              "the command", typical_cost([program, "render", ROLLOVER, "-o", output], 5).seconds)


def rows(folder: Path, count: int) -> None:
    time = numpy.arange(count) / 1000
    table = {"time [s]": time, "x [m]": 20 * time, "y [m]": 50 * numpy.sin(time / 40),
             "yaw [rad]": numpy.arctan(numpy.cos(time / 40) / 16), "speed [m/s]":
             numpy.hypot(20, 1.25 * numpy.cos(time / 40))}

    def through_text() -> None:
        numpy.savetxt(folder / "run.csv", numpy.column_stack(list(table.values())), "%.9f", ",",
                      header=",".join(table), comments="")
        crashreel.load(folder / "run.csv", quiet=True)

    print_row(f"Loading {count:,} rows from arrays",
              seconds_of(lambda: crashreel.load(crashreel.Tape(table), quiet=True)),
              "saving them as CSV, and loading that", seconds_of(through_text))


def main() -> None:
    program = read_request(__doc__).program
    print("| work | in Python | beside | its time | ratio of times |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        frame(program)
        movie(program, Path(folder))
        for count in (100_000, 1_000_000):
            rows(Path(folder), count)


if __name__ == "__main__":
    main()
