"""Each kind of array that the package takes, and data whose sum shows its order."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pytest
import treefold

DTYPES = [np.dtype(code) for code in "?bhilBHILefdFD"]


def need_gpu():
    gpu = treefold.devices()[1]
    if not gpu.available:
        assert not os.environ.get("TREEFOLD_REQUIRE_CUDA"), gpu.description
        pytest.skip(f"no GPU: {gpu.description}")


def need_opencl():
    first = next(device for device in treefold.devices() if device.name.startswith("opencl"))
    if not first.available:
        assert not os.environ.get("TREEFOLD_REQUIRE_OPENCL"), first.description
        pytest.skip(f"no OpenCL: {first.description}")


def need_torch(device):
    torch = pytest.importorskip("torch")
    if device == "cuda":
        need_gpu()
        if not torch.cuda.is_available():
            pytest.skip("PyTorch has no CUDA")
    return torch


def mixed(shape, dtype=np.float32, seed=0):
    random = np.random.default_rng(seed)
    dtype = np.dtype(dtype)
    if dtype.kind in "biu":
        return random.integers(0, 2 if dtype.kind == "b" else 2**63, shape).astype(dtype)
    parts = random.uniform(-1, 1, (2, *shape)) * 2.0 ** random.integers(-6, 6, (2, *shape))
    return np.asarray(parts[0] + 1j * parts[1] if dtype.kind == "c" else parts[0]).astype(dtype)


def assert_same_bits(actual, expected):
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if actual.tobytes() != expected.tobytes():
        np.testing.assert_array_equal(actual, expected)
        pytest.fail("the values are equal, but not their bits")


@dataclass
class Kind:
    name: str
    put: Callable
    fetch: Callable
    options: dict = field(default_factory=dict)

    def call(self, function, *arguments, **options):
        """Puts each NumPy argument here, and checks that the result is of this kind too."""
        placed = [self.put(item) if isinstance(item, np.ndarray) else item for item in arguments]
        result = function(*placed, **options, **self.options)
        model = self.put(np.zeros(1, np.float32))
        assert isinstance(result, (type(model), np.generic) if isinstance(model, np.ndarray) else type(model))
        assert getattr(result, "device", "cpu") == model.device
        return self.fetch(result)


def torch_kind(name, device, options):
    torch = need_torch("cuda" if options else device)

    def put(array):
        if array.dtype.name == "bfloat16":
            return put(array.view(np.int16)).view(torch.bfloat16)
        return torch.from_numpy(array.copy()).to(device)

    def fetch(tensor):
        if tensor.dtype == torch.bfloat16:
            return fetch(tensor.view(torch.int16)).view("bfloat16")
        return tensor.cpu().numpy()

    return Kind(name, put, fetch, options)


@contextlib.contextmanager
def opened(name):
    framework, _, device = name.partition("-")
    options = {"sent": {"device": "cuda"}, "opencl": {"device": "opencl"}}.get(device, {})
    if device == "opencl":
        need_opencl()
    elif device != "cpu":
        need_gpu()
    if framework == "numpy":
        yield Kind(name, np.array, np.asarray, options)
    elif framework == "torch":
        yield torch_kind(name, "cpu" if options else device, options)
    elif framework == "cupy":
        cupy = pytest.importorskip("cupy")
        yield Kind(name, cupy.asarray, cupy.asnumpy)
    else:
        jax = pytest.importorskip("jax")
        if device == "cuda" and jax.default_backend() != "gpu":
            pytest.skip("JAX has no CUDA")
        where = jax.devices("gpu" if device == "cuda" else "cpu")[0]
        with jax.enable_x64(True):
            yield Kind(name, lambda array: jax.device_put(array, where), np.asarray, options)


KINDS = [f"{name}-{device}" for name in ("numpy", "torch", "jax") for device in ("cpu", "sent")]
KINDS += ["numpy-opencl", "torch-cuda", "cupy-cuda", "jax-cuda"]
