import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    return Path(__file__).parents[2]


@pytest.fixture
def command():
    def run(*words):
        return subprocess.run([os.environ["CRASHREEL_PROGRAM"], *map(str, words)],
                              capture_output=True, text=True)
    return run


@pytest.fixture
def circle():
    """Two seconds at 10 m/s round a circle of 50 m."""
    time = np.arange(101) / 50
    turn = time / 5
    return pd.DataFrame({"time [s]": time, "x [m]": 50 * np.sin(turn),
                         "y [m]": 50 * (1 - np.cos(turn)), "yaw [rad]": turn})
