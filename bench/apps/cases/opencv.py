"""OpenCV's transparent API: the same call takes OpenCL for a UMat, and CPU code for an array."""

import os
from collections.abc import Callable
from typing import Any

# OpenCV skips CPU devices unless told, and hides OpenCL's errors behind its CPU code.
os.environ |= {"OPENCV_OPENCL_DEVICE": ":CPU:0", "OPENCV_OPENCL_RAISE_ERROR": "1"}

import cv2
import numpy as np

from workload import Side, Work, scene_bytes, workload


def transparent(side: Side, function: Callable[..., Any], *pictures: np.ndarray) -> Work:
    """Calls function(*pictures, output), which reuses the output that it made the first time."""
    side.begin()
    cv2.ocl.setUseOpenCL(not side.native)
    if not side.native and not cv2.ocl.useOpenCL():
        raise RuntimeError("OpenCV does not use the device")
    inputs = pictures if side.native else [cv2.UMat(picture) for picture in pictures]
    output: Any = None

    def run() -> None:
        nonlocal output
        output = function(*inputs, output)
        if not side.native:
            cv2.ocl.finish()

    def reset() -> None:
        if output is not None and not side.native:
            cv2.subtract(output, output, output)
            cv2.ocl.finish()

    return Work(run, lambda: output if side.native else output.get(), reset)


@workload("OpenCV's CPU code", atol=2)
def opencv_gaussian(side: Side) -> Work:
    picture = scene_bytes(side.rng, 1080, 1920, 3)
    return transparent(side, lambda x, out: cv2.GaussianBlur(x, (9, 9), 2, out), picture)


@workload("OpenCV's CPU code", atol=1)
def opencv_resize(side: Side) -> Work:
    picture = scene_bytes(side.rng, 1080, 1920, 3)
    return transparent(side, lambda x, out: cv2.resize(x, (2560, 1440), out), picture)


@workload("OpenCV's CPU code", outliers=0.001)
def opencv_canny(side: Side) -> Work:
    picture = scene_bytes(side.rng, 1080, 1920)
    return transparent(side, lambda x, out: cv2.Canny(x, 60, 160, out), picture)


@workload("OpenCV's CPU code", atol=1)
def opencv_bilateral(side: Side) -> Work:
    picture = scene_bytes(side.rng, 1080, 1920)
    return transparent(side, lambda x, out: cv2.bilateralFilter(x, 9, 30, 3, out), picture)


@workload("OpenCV's CPU code", atol=0.1, outliers=0.02)
def opencv_farneback(side: Side) -> Work:
    first = scene_bytes(side.rng, 480, 640)
    second = cv2.warpAffine(first, cv2.getRotationMatrix2D((100, 100), 0.5, 1), (640, 480))

    def flow(a: Any, b: Any, out: Any) -> Any:
        return cv2.calcOpticalFlowFarneback(a, b, out, 0.5, 3, 15, 3, 5, 1.1, 0)

    return transparent(side, flow, first, second)
