#!/usr/bin/python3
"""A drive through the made-up street scan in VTK, which draws every point, piped to ffmpeg.

Without a display:
    xvfb-run -a -s '-screen 0 1920x1080x24' vtk_scan_movie.py STREET.las OUT.mp4 --frames 211
Its points are squares of two pixels, which leave holes near the camera. It draws no vehicle.
"""
import argparse
import subprocess

import numpy as np
from numpy.typing import NDArray
from vtkmodules import vtkRenderingOpenGL2  # noqa: F401  (registers the OpenGL back end)
from vtkmodules.util import numpy_support as arrays
from vtkmodules.vtkCommonCore import vtkPoints, vtkUnsignedCharArray
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor, vtkPolyDataMapper, vtkRenderer, vtkRenderWindow

WIDTH, HEIGHT, FPS = 1920, 1080, 30
# LAS 1.2, point format 2, in millimetres.
POINT = np.dtype({"names": ["place", "color"], "formats": ["3<i4", "3<u2"], "offsets": [0, 20]})


def scan_actor(file: str) -> vtkActor:
    scan: NDArray[np.void] = np.memmap(file, POINT, "r", offset=227)
    places, vertices, data = vtkPoints(), vtkCellArray(), vtkPolyData()
    places.SetData(arrays.numpy_to_vtk(np.multiply(scan["place"], 0.001, dtype="f4"), deep=True))
    one_cell = np.arange(len(scan), dtype=np.int64)
    vertices.SetData(len(scan), arrays.numpy_to_vtkIdTypeArray(one_cell, deep=True))
    data.SetPoints(places)
    data.SetVerts(vertices)
    colors = (scan["color"] // 257).astype("u1")
    data.GetPointData().SetScalars(arrays.numpy_to_vtk(colors, deep=True))
    mapper, actor = vtkPolyDataMapper(), vtkActor()
    mapper.SetInputData(data)
    actor.SetMapper(mapper)
    actor.GetProperty().SetLighting(False)
    actor.GetProperty().SetPointSize(2)
    return actor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan")
    parser.add_argument("output")
    parser.add_argument("--frames", type=int, default=211)
    options = parser.parse_args()

    scene, window = vtkRenderer(), vtkRenderWindow()
    scene.AddActor(scan_actor(options.scan))
    scene.SetBackground(0.6, 0.75, 0.9)
    window.AddRenderer(scene)
    window.SetSize(WIDTH, HEIGHT)
    window.SetOffScreenRendering(True)
    window.SetSwapBuffers(False)
    window.SetMultiSamples(0)
    eye = scene.GetActiveCamera()
    eye.SetUseHorizontalViewAngle(True)
    eye.SetViewAngle(2 * np.degrees(np.arctan2(36 / 2, 28)))
    eye.SetViewUp(0, 0, 1)
    eye.SetFocalPoint(1000, -1.8, 1.4)
    eye.SetClippingRange(0.5, 400)

    command = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgba", "-s",
               f"{WIDTH}x{HEIGHT}", "-r", str(FPS), "-i", "-", "-vf", "vflip", "-c:v", "libx264",
               "-preset", "superfast", "-crf", "20", "-pix_fmt", "yuv420p", options.output]
    picture = vtkUnsignedCharArray()
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin is not None
        for seconds in np.arange(options.frames) / FPS:
            eye.SetPosition(20 + 15 * seconds, -1.8, 1.4)
            window.Render()
            window.GetRGBACharPixelData(0, 0, WIDTH - 1, HEIGHT - 1, 0, picture, 0)
            ffmpeg.stdin.write(arrays.vtk_to_numpy(picture).tobytes())
    raise SystemExit(ffmpeg.returncode)


if __name__ == "__main__":
    main()
