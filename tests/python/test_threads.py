"""Threads, the GIL, forks, and what importing costs."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import treefold as tf
from kinds import assert_same_bits, mixed


@pytest.fixture
def _default_threads_afterwards():
    yield
    tf.set_num_threads(0)


@pytest.mark.usefixtures("_default_threads_afterwards")
def test_any_number_of_threads_inside_and_outside():
    inputs = [mixed((300_000 + seed,), seed=seed) for seed in range(16)]
    tf.set_num_threads(1)
    expected = [tf.cumsum(x) for x in inputs]
    tf.set_num_threads(3)
    with ThreadPoolExecutor(4) as pool:
        for actual, wanted in zip(pool.map(tf.cumsum, inputs), expected, strict=True):
            assert_same_bits(actual, wanted)


@pytest.mark.usefixtures("_default_threads_afterwards")
def test_another_thread_runs_during_a_call():
    """It sees the first result written and the last not yet, which it could not if the call held the GIL."""
    tf.set_num_threads(1)
    x = np.broadcast_to(np.float32(1), (4, 2**20))
    seen_half_done = False
    for _ in range(20):
        out = np.zeros(x.shape, np.float32)
        worker = threading.Thread(target=tf.logcumsumexp, args=(x, None, None, out.ravel()))
        worker.start()
        while worker.is_alive():
            seen_half_done |= bool(out[0, 0] != 0 and out[-1, -1] == 0)
        if seen_half_done:
            break
    assert seen_half_done


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.usefixtures("_default_threads_afterwards")
def test_a_forked_child_after_the_parent():
    tf.set_num_threads(4)
    x = mixed((2**21,))
    expected = tf.sum(x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same_bits(pool.apply_async(tf.sum, (x,)).get(timeout=120), expected)


def test_only_numpy_is_imported():
    others = "{'torch', 'jax', 'cupy', 'scipy', 'ml_dtypes'}"
    program = f"import sys, treefold; treefold.sum([1]); print({others} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_daemon_thread_in_a_call_does_not_spoil_the_exit():
    program = """
import threading, numpy, treefold
started = threading.Event()
def work():
    while True:
        treefold.sum(numpy.ones(10**5))
        started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=120, check=False).returncode == 0
