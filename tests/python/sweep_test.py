import os
from pathlib import Path

import numpy as np
import pandas as pd

import crashreel

WALL = {"units": "m", "solid": [{"outline": [[20, -9], [21, -9], [21, 9], [20, 9]]}]}


def straight(speed, **keys):
    time = np.arange(0, 3, 0.05)
    return crashreel.Tape({"time [s]": time, "x [m]": speed * time, "y [m]": 0 * time},
                          parameters={"speed [m/s]": speed}, **keys)


def test_results_come_back_as_columns_and_leave_no_file():
    broken = crashreel.Tape({"time [s]": [0, 1], "x [m]": [0, np.nan], "y [m]": [0, 0]})
    results = crashreel.sweep(WALL, [straight(5), straight(10), straight(20), broken])
    assert list(results["status"]) == ["ok", "ok", "ok", "failed"]
    np.testing.assert_allclose(results["speed [m/s]"], [5, 10, 20, np.nan])
    np.testing.assert_allclose(results["impact_speed [km/h]"], [np.nan, 36, 72, np.nan])
    assert os.listdir() == []


def test_only_runs_whose_arrays_changed_are_made_again():
    def sweep(speed):
        tapes = [straight(10, name="kept"), straight(speed, name="changed")]
        results = crashreel.sweep(WALL, tapes, output="out/{tape}-{camera}.png", size=(64, 36),
                                  vary={"camera": ["side", "chase"]})
        assert list(results) == list(pd.read_csv("out/results.csv"))
        return {file.name: file.stat().st_ino for file in Path("out").glob("*.png")}

    before, after = sweep(15), sweep(16)
    assert {name for name in after if after[name] != before[name]} == {
        "changed-side.png", "changed-chase.png"}
