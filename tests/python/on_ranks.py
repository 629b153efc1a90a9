"""What each rank runs for test_mpi.py. It prints the digests of results that all have checked."""

import doctest
import hashlib

import numpy as np
import pytest
import treefold
import treefold.mpi
from kinds import assert_same_bits, mixed
from mpi4py import MPI

WORLD = MPI.COMM_WORLD


def own_rows(seed, rows):
    cuts = np.random.default_rng([seed, WORLD.size]).integers(0, rows, WORLD.size - 1)
    if len(cuts) > 1:
        cuts[1] = cuts[0]  # so that one rank is empty
    ends = [0, *sorted(cuts), rows]
    return slice(ends[WORLD.rank], ends[WORLD.rank + 1])


def check_results():
    digest = hashlib.sha256()
    for seed, dtype in enumerate([np.float16, np.float32, np.float64, np.complex64, np.int32]):
        x, y, mine = mixed((3001, 3), dtype, seed), mixed((3001, 3), dtype, seed + 9), own_rows(seed, 3001)
        for axis in (0, None):
            for op in (
                "sum",
                "mean",
                "var",
                "norm",
                *(() if dtype == np.complex64 else ("argmax", "logsumexp")),
            ):
                result = treefold.mpi.allreduce(WORLD, x[mine], op, axis, keepdims=True)
                assert_same_bits(result, getattr(treefold, op)(x, axis, keepdims=True))
                digest.update(result.tobytes())
            for options in ({}, {"exclusive": True, "reverse": True, "initial": 2}):
                parts = WORLD.allgather(treefold.mpi.scan(WORLD, x[mine], axis=axis, **options))
                assert_same_bits(np.concatenate(parts), treefold.cumsum(x, axis, **options))
        assert_same_bits(treefold.mpi.dot(WORLD, x[mine], y[mine]), treefold.dot(x.ravel(), y.ravel()))
        before, whole = treefold.mpi.merge(WORLD, treefold.Accumulator(offset=mine.start).add(x[mine]))
        assert_same_bits(whole.result(), treefold.sum(x, 0))
        assert_same_bits(before.scan(x[mine]), treefold.cumsum(x, 0)[mine])
    return digest.hexdigest()


def check_errors():
    x, odd = np.ones(4), WORLD.rank == WORLD.size - 1
    for error, words, options in [
        (ValueError, "op is 'total'", {"op": "total"}),
        (TypeError, "treefold takes no str", {"x": ["a"]}),
        (np.exceptions.AxisError, "axis 3", {"axis": 3}),
        (ValueError, "out has shape", {"out": np.empty(9)}),
        (RuntimeError, "cuda", {"device": "cuda:99"}),
    ]:
        for function in (treefold.mpi.allreduce, treefold.mpi.scan):
            with pytest.raises(error, match=f"(?i){words}"):
                function(WORLD, **{"x": x, **(options if odd else {})})
    with pytest.raises(TypeError, match="must be an Accumulator"):
        treefold.mpi.merge(WORLD, x if odd else treefold.Accumulator())
    with pytest.raises(TypeError, match="intracommunicator"):
        treefold.mpi.allreduce(x, WORLD)
    if WORLD.size > 1:
        with pytest.raises(ValueError, match=r"disagree.*float64.*float32"):
            treefold.mpi.allreduce(WORLD, x.astype(np.float32) if odd else x)
    half = WORLD.Split(WORLD.rank % 2)
    assert treefold.mpi.allreduce(half, x) == 4 * half.size
    half.Free()


def check_docstrings():
    for name in treefold.mpi.__all__:
        text = getattr(treefold.mpi, name).__doc__
        test = doctest.DocTestParser().get_doctest(text, {"MPI": MPI, "treefold": treefold}, name, None, 0)
        assert test.examples
        assert doctest.DocTestRunner().run(test).failed == 0


if __name__ == "__main__":
    check_errors()
    check_docstrings()
    results = check_results()
    if WORLD.rank == 0:
        print(results)
