import base64
import hashlib
import json
import os
import re
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import crashreel


def decoded(picture, width, height):
    raw = subprocess.run("ffmpeg -v error -i - -f rawvideo -pix_fmt rgb24 -".split(),
                         input=picture, capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(height, width, 3)


def test_a_frame_has_the_commands_pixels(command, project):
    deck = project / "examples/decks/rollover.toml"
    scene = crashreel.load(deck, camera="chase")
    for time in (1.25, "rollover"):
        command("render", deck, "--camera=chase", "--size=161x90", "--time", time, "-o", "a.png")
        frame = scene.frame(time=time, size=(161, 90))
        assert frame.dtype == np.uint8 and frame.flags.c_contiguous
        assert np.array_equal(frame, decoded(Path("a.png").read_bytes(), 161, 90))
    assert np.array_equal(frame, decoded(frame._repr_png_(), 161, 90))
    assert isinstance(frame.mean(), float)


def test_outputs_have_the_commands_bytes(command, project):
    deck = project / "examples/decks/junction.toml"
    scene = crashreel.load(deck)
    command("render", deck, "--size=160x90", "--from=1", "--to=1.5", "--set", "vehicle.color=teal",
            "-o", "theirs.mp4")
    movie = scene.render("ours.mp4", size=(160, 90), from_=1, to=1.5, set={"vehicle.color": "teal"})
    assert Path(movie).read_bytes() == Path("theirs.mp4").read_bytes()
    encoded = base64.b64encode(Path(movie).read_bytes()).decode()
    assert encoded in movie._repr_mimebundle_()["text/html"]
    command("figure", "plots", deck, "--plots=ay,speed", "--display-units=us", "-o", "theirs.svg")
    plots = scene.figure("plots", "ours.svg", plots=["ay", "speed"], display_units="us")
    assert plots._repr_mimebundle_() == {"image/svg+xml": Path("theirs.svg").read_text()}


def test_arrays_give_what_their_file_gives(command, circle):
    circle["gear"] = 3
    circle["note"] = 'a, "b"'
    circle["brake"] = ["Off"] * 50 + ["On"] * 51
    circle.to_csv("car.csv", index=False, float_format="%.17g")
    scene = crashreel.load(crashreel.Tape(circle.set_index("time [s]"), name="car", type="van"))
    theirs = command("inspect", "car.csv", "--time=1.5", "--json", "--set", "vehicle.type=van")
    assert scene.inspect(time=1.5) == json.loads(theirs.stdout)
    series = scene.channels()
    assert np.array_equal(series["time"], circle["time [s]"])
    assert series["speed"][50] == pytest.approx(10, rel=1e-3)
    assert series["yaw_rate"][50] == pytest.approx(np.degrees(0.2), rel=1e-3)
    assert series["brake"].sum() == 51


@pytest.mark.parametrize("cell", [np.nan, np.inf, "abc", 1j, [1, 2]])
def test_a_bad_cell_gets_the_error_of_its_file(command, circle, cell):
    columns = circle.to_dict("list")
    columns["y [m]"][7] = cell
    rows = [columns, *zip(*columns.values())]
    Path("car").write_text("".join(",".join(f'"{c}"' for c in row) + "\n" for row in rows))
    with pytest.raises(crashreel.Error) as raised:
        crashreel.load(crashreel.Tape(columns, name="car"))
    theirs = command("inspect", "car").stderr
    assert f"crashreel: {raised.value}\n" == theirs.replace("car:9:", "car:8:")


@pytest.mark.parametrize("table, words", [
    ({"time [s]": [0, 1, 2], "x [m]": [0, 1], "y [m]": [0, 0, 0]}, "differ in length"),
    ({"time [s]": [0, 1], "x [m]": np.ones((2, 2)), "y [m]": [0, 0]}, "not a finite number"),
    ({"time [s]": [0, 1], "x [m]": np.ma.array([0, 1], mask=[0, 1]), "y [m]": [0, 0]}, ":2: "),
    ({"time [s]": [], "x [m]": [], "y [m]": []}, "no rows"),
    ({}, "no rows"),
    (np.ones((3, 3)), "mapping"),
])
def test_a_table_of_the_wrong_shape_is_refused(table, words):
    with pytest.raises(crashreel.Error, match=words):
        crashreel.load(crashreel.Tape(table))


def test_other_faults_raise_errors(circle):
    scene = crashreel.load(crashreel.Tape(circle))
    endless = {}
    endless["road"] = endless
    for fault, words in [(lambda: scene.frame(camra="side"), "camera"),
                         (lambda: scene.frame(time=9), "9 s"),
                         (lambda: scene.channels("bus"), "no vehicle named"),
                         (lambda: crashreel.load(circle), "Tape"),
                         (lambda: crashreel.load({"road": []}), "units"),
                         (lambda: crashreel.load(endless), "nested"),
                         (lambda: crashreel.load("absent.csv"), "absent.csv")]:
        with pytest.raises(crashreel.Error, match=words):
            fault()


def test_a_frames_index_and_levels_are_read():
    time = np.arange(5) / 2
    plain = pd.DataFrame({"time [s]": time, "x [m]": 10 * time, "y [m]": 0.0})
    spans = pd.to_timedelta(time, "s")
    places = plain[["x [m]", "y [m]"]]
    levels = pd.MultiIndex.from_tuples([("time", "s"), ("x", "[m]"), ("y", "m")])
    for table in (places.set_index(spans), places.set_index(pd.Timestamp("2024-05-01") + spans),
                  plain.set_index(3 * spans), places.assign(**{"time [ms]": spans}),
                  plain.set_axis(levels, axis=1)):
        scene = crashreel.load(crashreel.Tape(table))
        assert scene.end == 2
        assert scene.channels()["x"][-1] == pytest.approx(20)
    ids = [2**60 + 1, 2**60 + 2]
    both = pd.concat([plain.assign(id=ids[0]), plain.assign(id=ids[1], **{"y [m]": 9.0})])
    scene = crashreel.load(crashreel.Tape(both.set_index(["id", "time [s]"])))
    assert scene.vehicles == [str(number) for number in ids]


def test_dates_and_narrow_types_are_read(circle):
    dated = {"time": np.datetime64("2024-05-01T10:00") + np.arange(101) * np.timedelta64(20, "ms"),
             "x [m]": circle["x [m]"].to_numpy(np.float32)[:, None],
             "y [mm]": (1000 * circle["y [m]"]).round().astype(">i4")}
    scene = crashreel.load(crashreel.Tape(dated))
    assert (scene.start, scene.end) == (0, 2)
    assert scene.inspect(1)["vehicles"][0]["speed"] == pytest.approx(10, rel=0.01)


def test_a_dict_adds_to_a_deck_in_its_units(circle):
    Path("site.toml").write_text('units = "ft"\n')
    tape = crashreel.Tape(circle, name="car")
    scene = crashreel.load("site.toml", {"vehicle": [{"tape": tape, "offset": np.array([10, 0])}]})
    assert scene.inspect(0)["vehicles"][0]["position"][0] == pytest.approx(3.048)


def test_a_later_setting_gives_what_it_gives_at_loading(circle):
    inputs = ({"units": "m", "light": {"sun": [90, 20]}}, crashreel.Tape(circle))
    scene = crashreel.load(*inputs, size="64x36")
    for keys in ({"figure.north": 0}, {"light.sky": "overcast"}, {"vehicle.color": "red"}):
        later = scene.frame(1, set=keys)
        assert np.array_equal(later, crashreel.load(*inputs, size="64x36", set=keys).frame(1))
        assert not np.array_equal(later, scene.frame(1))


def test_a_table_without_positions_can_only_be_plotted():
    scene = crashreel.load(crashreel.Tape({"time [s]": [0, 1, 2], "p [bar]": [1, 4, 2]}))
    scene.figure("plots", "p.csv", plots="p")
    assert Path("p.csv").read_text().splitlines()[2] == "1,4"
    with pytest.raises(crashreel.Error):
        scene.frame()


def test_provenance_has_the_digest_that_the_manual_describes(circle):
    output = crashreel.load(crashreel.Tape(circle, name="car")).render("a.png", size="64x36")
    lines = "".join(f"{hashlib.sha256(values.to_numpy('<f8').tobytes()).hexdigest()} {heading}\n"
                    for heading, values in circle.items())
    assert crashreel.inspect(output)["inputs"] == [
        {"name": "car", "sha256": hashlib.sha256(lines.encode()).hexdigest(), "in_memory": True}]


def test_no_output_records_a_file_that_changed_after_loading(circle):
    circle.to_csv("car.csv", index=False)
    scene = crashreel.load("car.csv", size="64x36")
    before = scene.frame(1)
    circle[:60].to_csv("car.csv", index=False)
    assert np.array_equal(scene.frame(1), before)
    with pytest.raises(crashreel.Error, match="changed"):
        scene.render("a.png")


def test_ctrl_c_from_another_thread_stops_a_movie_and_leaves_nothing(circle):
    started = threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    scene = crashreel.load(crashreel.Tape(circle), size="320x180")
    with pytest.raises(KeyboardInterrupt):
        scene.render("long.mp4", speed=0.002, progress=lambda done, total: started.set())
    assert os.listdir() == []


def test_the_manuals_examples_run(project):
    for page in sorted(project.glob("docs/*.md")):
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)
        exec("\n".join(blocks), {})
    assert Path("angles.svg").exists()
