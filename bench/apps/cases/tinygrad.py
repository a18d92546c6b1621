"""tinygrad: inference with random weights. It generates the kernels for both of its backends."""

import os
from collections.abc import Callable

os.environ["PARALLEL"] = "0"  # or it compiles in a pool of processes

import numpy as np
from tinygrad import Device, Tensor, TinyJit

from workload import Side, Work, returning, workload


def network(side: Side, forward: Callable[..., Tensor], *shapes: tuple[int, ...]) -> Work:
    """The first shape is the input's. The rest are weights, scaled to keep values near 1."""
    arrays = [side.rng.standard_normal(shape, np.float32) for shape in shapes]
    for array in arrays[1:]:
        array /= np.sqrt(array[0].size)
    side.begin()
    device = "CPU" if side.native else "CL"
    x, *weights = (Tensor(array, device=device).realize() for array in arrays)
    jitted = TinyJit(lambda x: forward(x, *weights).realize())

    def compute() -> Tensor:
        y = jitted(x)
        Device[device].synchronize()
        return y

    return returning(compute, Tensor.numpy)


@workload("tinygrad's CPU backend", atol=1e-4)
def tinygrad_convnet(side: Side) -> Work:
    def forward(x: Tensor, *weights: Tensor) -> Tensor:
        for kernel in weights[:-1]:
            x = x.conv2d(kernel, padding=1).relu().max_pool2d()
        return x.flatten(1) @ weights[-1].T

    kernels = (32, 3, 3, 3), (64, 32, 3, 3), (128, 64, 3, 3)
    return network(side, forward, (8, 3, 64, 64), *kernels, (16, 128 * 8 * 8))


@workload("tinygrad's CPU backend", atol=1e-3)
def tinygrad_transformer(side: Side) -> Work:
    tokens, width, heads = 256, 384, 6

    def forward(x: Tensor, qkv: Tensor, mix: Tensor, up: Tensor, down: Tensor) -> Tensor:
        q, k, v = (x.layernorm() @ qkv.T).reshape(tokens, 3, heads, -1).permute(1, 2, 0, 3)
        attended = q.scaled_dot_product_attention(k, v).transpose(0, 1).reshape(tokens, width)
        x = x + attended @ mix.T
        return x + (x.layernorm() @ up.T).gelu() @ down.T

    shapes = (3 * width, width), (width, width), (4 * width, width), (width, 4 * width)
    return network(side, forward, (tokens, width), *shapes)
