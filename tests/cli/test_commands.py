"""The command line, `compare` and `devices`."""

import re

import numpy as np
import order
import pytest
from command import available_devices, device_table, npy, output, random_array, refusal


def fnv1a(data):
    digest = 0xCBF29CE484222325
    for byte in data:
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return f"{digest:016x}"


def test_version_and_help():
    assert re.fullmatch(rb"treefold \d+\.\d+\.\d+\n", output("--version"))
    assert all(
        name in output("--help") for name in (b"reduce", b"scan", b"matvec", b"compare", b"check", b"devices")
    )
    assert b"--exclusive" in output("scan", "--help")


def test_devices_lists_the_cpu_and_accounts_for_cuda():
    assert available_devices()[0] == "cpu"
    assert any(name.startswith("cuda") for name in device_table())


@pytest.mark.parametrize("algorithm", ["reduce", "scan"])
def test_compare(algorithm):
    array = np.asfortranarray(random_array((1027, 3), "float32"))
    expected = order.scan(array, 0) if algorithm == "scan" else order.reduce(array, [0])
    options = ["--scan"] if algorithm == "scan" else []
    report = output("compare", "-", "--axis", 0, *options, input=npy(array)).decode()

    digests = dict(re.findall(r"^(.+?) +([0-9a-f]{16}) +[\d.]+ ms", report, re.MULTILINE))
    assert set(digests.values()) == {fnv1a(expected.tobytes())}
    assert {"cpu baseline, 1 thread", "cpu baseline, 3 threads", *available_devices()[1:]} <= set(digests)
    assert "cpu avx2" in report
    assert "cpu avx512" in report
    assert f"all {len(digests)} results have the same bits" in report
    for available, description in device_table().values():
        assert available or description in report


def test_an_absent_device_is_an_error_not_a_fallback():
    assert re.search("CUDA|cuda", refusal("reduce", "-", "--device", "cuda:99", input=npy([1])))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name a command"),
        ("sum -", "sum"),
        ("reduce", "FILE is required"),
        ("reduce - other.npy", "other.npy"),
        ("reduce - --exclusive", "--exclusive"),
        ("scan - --keepdims", "--keepdims"),
        ("compare - --reverse", "--scan"),
        ("compare - --threads 2", "--threads"),
        ("reduce - --op total", "'total' is unknown; use sum, prod"),
        ("scan - --op argmax", "argmax has no scan"),
        ("reduce - --dtype real", "'real' is unknown; use bool"),
        ("reduce - --dtype int8", "sum of int32 cannot give int8"),
        ("reduce - --axis 2", "axis 2 is out of range for shape (2, 3)"),
        ("scan - --axis -3", "axis -3 is out of range"),
        ("reduce - --axis 1,-1", "twice"),
        ("reduce - --axis 0 --axis 1", "--axis"),
        ("reduce - --axis 0,", "'0,' is not an axis"),
        ("reduce - --axis 0.5", "'0.5' is not an axis"),
        ("scan - --axis 0,1", "one axis"),
        ("reduce - --initial x", "cannot read 'x' as int64"),
        ("reduce - --initial 0.5", "initial is 0.5"),
        ("reduce - --initial 1j", "initial is complex128"),
        ("reduce - --initial -9223372036854775809", "cannot read"),
        ("reduce - --threads 0", "from 1 to"),
        ("reduce - --threads 2 --device cuda", "--threads is for the CPU"),
        ("reduce - --device tpu", "unknown device 'tpu'"),
        ("reduce - --bf16", "the file holds int32"),
    ],
)
def test_bad_arguments(arguments, cause):
    assert cause in refusal(*arguments.split(), input=npy(np.ones((2, 3), np.int32)))


@pytest.mark.parametrize(
    ("array", "arguments", "cause"),
    [
        (np.ones(2, complex), "--op max", "complex numbers have no order"),
        (np.ones((0, 2)), "--op min --axis 0", "needs an initial value"),
        (np.ones((0, 2**50)), "--axis 0", "bytes of memory"),
    ],
)
def test_impossible_reductions(array, arguments, cause):
    assert cause in refusal("reduce", "-", *arguments.split(), input=npy(array))
