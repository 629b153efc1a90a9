"""Reductions and scans that give the same bits on every device.

NumPy, PyTorch, CuPy or JAX arrays go in, and the same kind comes out. Work runs where the arrays are, or for
those on the host, on the `device` that a call names. `treefold.torch` has the functions with gradients,
and `treefold.mpi` those for an array that is split among ranks.

>>> x = np.random.default_rng(1).random(100_000, np.float32)
>>> treefold.cumsum(x)[-1] == treefold.sum(x)
np.True_
"""

from treefold._accumulator import Accumulator
from treefold._core import version as __version__
from treefold._devices import Device, devices, set_accept_different_bits, set_num_threads, wait
from treefold._products import CsrMatrix, dot, linear_recurrence, matvec
from treefold._ragged import Grouping, scatter_reduce, segment_reduce, segment_scan
from treefold._reductions import (
    all,
    any,
    argmax,
    argmin,
    count,
    logsumexp,
    max,
    mean,
    min,
    norm,
    prod,
    std,
    sum,
    var,
)
from treefold._scans import cummax, cummin, cumprod, cumsum, logcumsumexp

__all__ = [
    "Accumulator",
    "CsrMatrix",
    "Device",
    "Grouping",
    "__version__",
    "all",
    "any",
    "argmax",
    "argmin",
    "count",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "devices",
    "dot",
    "linear_recurrence",
    "logcumsumexp",
    "logsumexp",
    "matvec",
    "max",
    "mean",
    "min",
    "norm",
    "prod",
    "scatter_reduce",
    "segment_reduce",
    "segment_scan",
    "set_accept_different_bits",
    "set_num_threads",
    "std",
    "sum",
    "var",
    "wait",
]
