"""Starts the command that a wheel holds. It stands outside the package, which is slow to import."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "crashreel", "bin", "crashreel")
    os.execv(program, sys.argv)
