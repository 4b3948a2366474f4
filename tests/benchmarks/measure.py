"""What a whole process costs, and which rows of a table to measure."""

import argparse
import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ROLLOVER = EXAMPLES / "decks" / "rollover.toml"

Command = Sequence[str | Path]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    core_seconds: float
    megabytes: float


def cost_of(command: Command) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss / 1000)


def typical_costs(commands: Sequence[Command], runs: int = 3) -> list[Cost]:
    """Each command's run with the median time. They take turns, so all meet the same load."""
    rounds = [[cost_of(command) for command in commands] for _ in range(runs)]
    return [sorted(costs)[runs // 2] for costs in zip(*rounds)]


def typical_cost(command: Command, runs: int = 3) -> Cost:
    return typical_costs([command], runs)[0]


@dataclass(frozen=True)
class Request:
    program: Path
    words: list[str]

    def wants(self, row: str) -> bool:
        return any(word in row for word in self.words)


def read_request(description: str | None) -> Request:
    """From the command line: BUILD/bin [WORD]..."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("programs", type=Path)
    parser.add_argument("words", nargs="*", default=[""])
    options = parser.parse_args()
    return Request(options.programs / "crashreel", options.words)
