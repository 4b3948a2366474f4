"""Prints what the Python package costs, beside the C++ library and the command.

    PYTHONPATH=BUILD/python/package python3 tests/benchmarks/python_package.py BUILD/bin
"""

import json
import statistics
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy

import crashreel
from measure import ROLLOVER, cost_of, read_request


def seconds_of(work: Callable[[], object]) -> float:
    """The median of five trials."""
    return sorted(timeit.repeat(work, number=1, repeat=5))[2]


def print_row(work: str, ours: float, other_name: str, other: float) -> None:
    print(f"| {work} | {ours:.3g} s | {other_name} | {other:.3g} s | {ours / other:.2f} |",
          flush=True)


def print_in_turns(work: str, ours: Callable[[], float], other_name: str,
                   other: Callable[[], float], turns: int) -> None:
    """Each function returns its seconds. They take turns, so both meet the same load."""
    own, others = zip(*((ours(), other()) for _ in range(turns)))
    print_row(work, statistics.median(own), other_name, statistics.median(others))


def frame(program: Path) -> None:
    def in_cpp() -> float:
        report = subprocess.run(
            [program.with_name("benchmarks"), "--benchmark_filter=rollover_still/pixels",
             "--benchmark_format=json", "--benchmark_min_time=0.3"],
            capture_output=True, check=True)
        return float(json.loads(report.stdout)["benchmarks"][0]["real_time"]) / 1000

    scene = crashreel.load(ROLLOVER, quiet=True)
    print_in_turns("One frame, as an array",
                   lambda: timeit.timeit(lambda: scene.frame(2.5), number=100) / 100,
                   "the same in C++", in_cpp, 21)


def movie(program: Path, folder: Path) -> None:
    def in_python() -> None:
        crashreel.load(ROLLOVER, quiet=True).render(output)

    output = folder / "movie.mp4"
    print_in_turns("The rollover movie", lambda: timeit.timeit(in_python, number=1), "the command",
                   lambda: cost_of([program, "render", ROLLOVER, "-o", output]).seconds, 5)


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
