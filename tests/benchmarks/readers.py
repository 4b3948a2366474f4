"""Times `inspect` on a synthetic tape of each kind, and on one ten times as long.

    python3 tests/benchmarks/readers.py BUILD/bin [WORD]...

Words choose the kinds whose names hold them. The times include the search for events.
"""

import datetime
import math
import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import cost_of, read_request

Lines = Iterator[str]
NOON = datetime.datetime(2020, 6, 1, 12)


@dataclass(frozen=True)
class Row:
    frame: int
    time: float
    vehicle: int
    x: float
    y: float
    yaw: float


def drive(rows: int, rate: float, vehicles: int = 1) -> Iterator[Row]:
    """Cars that weave along lanes of their own, with a millimetre of noise, in order of time."""
    chance = random.Random(1969)
    for row in range(rows):
        frame, vehicle = divmod(row, vehicles)
        time = frame / rate
        yield Row(frame, time, vehicle, 15 * time + vehicle // 10 * 20 + chance.gauss(0, 0.001),
                  vehicle % 10 * 5 + math.sin(time / 4), math.atan(math.cos(time / 4) / 60))


def native(rows: int) -> Lines:
    yield ("time [s],x [m],y [m],z [m],roll [deg],pitch [deg],yaw [rad],deflection_fr [m],"
           "deflection_fl [m],camber_fr [deg],camber_fl [deg],axle_deflection [m],"
           "axle_roll [deg],steer [deg]")
    for r in drive(rows, 1000):
        yield f"{r.time},{r.x:.4f},{r.y:.4f},0.55,0.1,0.2,{r.yaw:.5f},0.01,0.01,0.5,0.5,0,0,1.5"


def spreadsheet(rows: int) -> Lines:
    yield "Time;X (m);Y (m)"
    for r in drive(rows, 100):
        stamp = (NOON + datetime.timedelta(seconds=r.time)).isoformat(" ", "milliseconds")
        yield f'"{stamp}";"{r.x:.4f}";"{r.y:.4f}"'.replace(".", ",")


def carsim(rows: int) -> Lines:
    wheels = {"L1": (0, 0.8), "R1": (0, -0.8), "L2": (-2.8, 0.8), "R2": (-2.8, -0.8)}
    yield "Time,Xo,Yo,Zo,Yaw,Pitch,Roll_E," + ",".join(
        f"X_{name},Y_{name},Z_{name},Yaw_{name},Rot_{name}" for name in wheels)
    for r in drive(rows, 1000):
        yield f"{r.time},{r.x:.4f},{r.y:.4f},0,0,0,0," + ",".join(
            f"{r.x + x:.4f},{r.y + y:.4f},0.33,0,{r.x / 2.07:.4f}" for x, y in wheels.values())


def esmini(rows: int) -> Lines:
    names = ("Entity_Name [-]", "World_Position_X [m]", "World_Position_Y [m]",
             "World_Heading_Angle [rad]")
    yield "Index [-], TimeStamp [s], " + "".join(
        f"#{vehicle + 1} {name}, " for vehicle in range(20) for name in names)
    cells = ""
    for r in drive(rows, 20, 20):
        cells += f"car{r.vehicle}, {r.x:.6f}, {r.y:.6f}, {r.yaw:.6f}, "
        if r.vehicle == 19:
            yield f"{r.frame}, {r.time}, {cells}"
            cells = ""


def sumo(rows: int) -> Lines:
    yield "<fcd-export>"
    for r in drive(rows, 10, 200):
        if r.vehicle == 0:
            yield f'  <timestep time="{r.time}">'
        yield (f'    <vehicle id="flow.{r.vehicle}" x="{r.x:.2f}" y="{r.y:.2f}" '
               f'angle="{90 - math.degrees(r.yaw):.2f}" type="DEFAULT_VEHTYPE" speed="15.00" '
               f'pos="{r.x:.2f}" lane="east_{r.vehicle % 10}" slope="0.00"/>')
        if r.vehicle == 199:
            yield "  </timestep>"
    yield "</fcd-export>"


def gpx(rows: int) -> Lines:
    yield "<gpx><trk><trkseg>"
    for r in drive(rows, 25):
        stamp = (NOON + datetime.timedelta(seconds=r.time)).isoformat("T", "milliseconds")
        yield (f'<trkpt lat="{45 + r.x / 111132:.8f}" lon="{13 - r.y / 78847:.8f}">'
               f"<ele>{200 + r.y:.1f}</ele><time>{stamp}Z</time></trkpt>")
    yield "</trkseg></trk></gpx>"


def vbox(rows: int) -> Lines:
    yield "[column names]\nsats time lat long height\n\n[data]"
    for r in drive(rows, 100):
        stamp = NOON + datetime.timedelta(seconds=r.time)
        yield f"009 {stamp:%H%M%S.%f} {2700 + r.x / 1852:+.8f} {r.y / 1314 - 780:+.8f} +0200.00"


def interaction(rows: int) -> Lines:
    yield "track_id,timestamp_ms,agent_type,x,y,psi_rad,length,width"
    for r in drive(rows, 10, 200):
        yield f"{r.vehicle},{r.frame * 100},car,{r.x:.3f},{r.y:.3f},{r.yaw:.3f},4.5,1.8"


def highd(rows: int) -> Lines:
    yield "frame,id,x,y,width,height,xVelocity"
    for r in drive(rows, 25, 200):
        yield f"{r.frame},{r.vehicle},{r.x:.2f},{r.y:.2f},4.5,1.8,15"


def ind(rows: int) -> Lines:
    yield "recordingId,trackId,frame,xCenter,yCenter,heading,width,length"
    for r in drive(rows, 25, 200):
        yield f"0,{r.vehicle},{r.frame},{r.x:.5f},{r.y:.5f},{math.degrees(r.yaw):.5f},1.8,4.5"


def ngsim(rows: int) -> Lines:
    yield "Vehicle_ID,Frame_ID,Global_Time,Local_X,Local_Y,v_Length,v_Width"
    for r in drive(rows, 10, 200):
        yield (f"{r.vehicle},{r.frame},{1113433135000 + r.frame * 100},"
               f"{r.y / 0.3048:.3f},{r.x / 0.3048:.3f},15,6")


def tum(rows: int) -> Lines:
    yield "# timestamp tx ty tz qx qy qz qw"
    for r in drive(rows, 100):
        yield (f"{1.3e9 + r.time:.2f} {r.x:.4f} {r.y:.4f} 0.55 0 0 "
               f"{math.sin(r.yaw / 2):.6f} {math.cos(r.yaw / 2):.6f}")


def kitti(rows: int) -> Lines:
    for r in drive(rows, 10):
        cos, sin = math.cos(r.yaw), math.sin(r.yaw)
        yield f"{cos:e} 0 {-sin:e} {-r.y:e} 0 1 0 0 {sin:e} 0 {cos:e} {r.x:.9e}"


def nodout(rows: int) -> Lines:
    """A row is one of its ten nodes."""
    for r in drive(rows // 10, 1000):
        yield f" n o d a l   p r i n t   o u t   ( at time {r.time:.7E} )\n nodal point  x-disp"
        for node in range(10):
            place = (r.x + (node == 1), r.y + (node == 2), 0.55)
            yield f"{node + 1:9} " + "-1.00000E+00" * 9 + "".join(f"{c:12.5E}" for c in place)


READERS: dict[str, Callable[[int], Lines]] = {
    "native": native, "spreadsheet, with dates": spreadsheet, "CarSim": carsim, "esmini": esmini,
    "SUMO": sumo, "GPX": gpx, "VBOX": vbox, "INTERACTION": interaction, "highD": highd,
    "inD": ind, "NGSIM": ngsim, "TUM": tum, "KITTI": kitti, "nodout": nodout}
FLAGS = {"nodout": ["--units", "m,s", "--reference", "cg", "--set",
                    "vehicle.columns={node = 1, node_ahead = 2, node_left = 3}"]}


def write_tape(folder: Path, kind: str, rows: int) -> Path:
    tape = folder / "run"
    with tape.open("w") as file:
        file.writelines(line + "\n" for line in READERS[kind](rows))
    return tape


def main() -> None:
    request = read_request(__doc__)
    print("| tape | rows | MB read | seconds | peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in READERS:
            if not request.wants(name):
                continue
            for rows in (100_000, 1_000_000):
                tape = write_tape(Path(folder), name, rows)
                cost = cost_of([request.program, "inspect", tape, *FLAGS.get(name, [])])
                print(f"| {name} | {rows:,} | {tape.stat().st_size / 1e6:.0f} | "
                      f"{cost.seconds:.3g} | {cost.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
