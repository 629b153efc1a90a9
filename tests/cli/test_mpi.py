"""--mpi, on this machine's loopback. TREEFOLD_REQUIRE_MPI turns a skip into a failure."""

import os
import shutil
import signal
import subprocess
from functools import cache

import numpy as np
import pytest
from command import ROOT, available_devices, command_line, output, random_array
from streaming_cases import FULL, Case, Usage, measured, random_case, sparse_file, temporary_files, wait_until


@cache
def why_absent():
    if not shutil.which("mpirun"):
        return "mpirun is not installed"
    return "the command was built without MPI" if b"no MPI" in mpirun((1, rank("reduce"))).stderr else None


@pytest.fixture(autouse=True)
def _needs_mpi():
    if reason := why_absent():
        (pytest.fail if os.environ.get("TREEFOLD_REQUIRE_MPI") else pytest.skip)(reason)


def rank(*arguments, device="cpu"):
    return command_line(*arguments, "--mpi", device=device)


def launcher(*groups):
    """Each group is a number of ranks and their command."""
    words = [word for count, command in groups for word in (":", "-n", count, *command)]
    return [str(ROOT / "scripts/mpirun.sh"), *map(str, words[2:])]


def mpirun(*groups):
    return subprocess.run(launcher(*groups), input=b"", capture_output=True, timeout=120, check=False)


def printed(*groups):
    result = mpirun(*groups)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def refusal(*groups):
    """The one message of a run in which every rank must end with status 2."""
    reporting = ["sh", "-c", '"$@"; echo "status $?" >&2', "sh"]
    lines = mpirun(*((count, reporting + command) for count, command in groups)).stderr.decode().splitlines()
    assert lines.count("status 2") == sum(count for count, _ in groups), lines
    (message,) = (line for line in lines if line.startswith("treefold: "))
    return message


def assert_ranks_agree(case, ranks, target, folder):
    path, out = case.save(folder), folder / "out.npy"
    words = {"file": ["-o", out], "pipe": ["-o", "-"], "text": []}[target]
    # Text and pipes may have to hold the result.
    memory = case.memory if target == "file" or not case.may_go_out_of_order() else "1G"
    found = printed((ranks, rank(case.command, path, *case.options, "--memory", memory, *words)))
    if target == "file":
        assert not found
        found = out.read_bytes()
    assert found == case.in_one_call(path, *([] if target == "text" else ["-o", "-"])), str(case)


@pytest.mark.parametrize("ranks", [1, 2, 3, 5, 8])
@pytest.mark.parametrize("seed", range(30 if FULL else 1))
def test_random_files(ranks, seed, tmp_path):
    target = ["file", "pipe", "text"][(ranks + seed) % 3]
    assert_ranks_agree(
        random_case(f"{ranks} ranks {seed}", wide_fortran=seed % 4 == 3), ranks, target, tmp_path
    )


@pytest.mark.parametrize(
    ("ranks", "shape", "order", "words", "target"),
    [
        (8, (100_003,), "C", "scan --initial 0.1", "file"),
        (5, (3,), "C", "scan --exclusive", "text"),
        (3, (30_001, 2), "C", "scan --axis 0 --reverse", "file"),
        (3, (2, 30_001), "C", "scan --axis 1", "pipe"),
        (3, (30_001, 3), "C", "reduce --axis 1", "text"),
        (5, (30_001, 3), "C", "reduce --axis 0 --op std", "text"),
        (2, (3, 30_001), "F", "scan", "file"),
        (5, (3, 30_001), "F", "reduce --op var", "text"),
        (2, (0, 3), "C", "reduce --axis 0", "text"),
    ],
)
def test_each_way_of_sharing(ranks, shape, order, words, target, tmp_path):
    command, *options = words.split()
    array = np.asarray(random_array(shape, "float32"), order=order)
    assert_ranks_agree(Case(command, array, options, 128 << 10), ranks, target, tmp_path)


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "in.npy"
    np.save(path, random_array((100_003,), "float32"))
    return path


@pytest.fixture
def old(tmp_path):
    """An earlier output, which must outlast the test."""
    path = tmp_path / "old.npy"
    path.write_bytes(b"old")
    yield path
    assert path.read_bytes() == b"old"
    assert not temporary_files(tmp_path)


def in_folder(folder, command):
    return ["sh", "-c", 'cd "$0" && exec "$@"', str(folder), *command]


@pytest.mark.parametrize("axis", [0, 1])
def test_each_rank_reads_only_its_share(axis, tmp_path):
    path = sparse_file(tmp_path / "in.npy", (1 << 20, 24))
    words = measured(rank("reduce", path, "--axis", axis, "-o", tmp_path / "out.npy"))
    usages = [Usage.parse(line) for line in printed((3, words)).splitlines()]
    assert len(usages) == 3
    for usage in usages:
        assert 0.25 < usage.bytes_read / path.stat().st_size < 0.42


def test_ranks_may_use_different_devices(data):
    devices = available_devices()
    if len(devices) == 1:
        pytest.skip("there is no CUDA or OpenCL device")
    groups = [(1, rank("scan", data, "--memory", "256K", device=device)) for device in devices]
    assert printed(*groups) == output("scan", data)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--op", "max"], "disagree on the arguments"),
        (["--device", "cuda:99"], "cuda"),
        (["--op", "nonsense"], "'nonsense' is unknown"),
    ],
)
def test_one_rank_with_other_arguments(options, cause, data, old):
    words = ["scan", data, "-o", old]
    assert cause in refusal((2, rank(*words)), (1, rank(*words, *options)))


@pytest.mark.parametrize(
    ("shape", "cause"), [(None, "in.npy: No such file"), ((5,), "rank 1 has float32 (5,)")]
)
def test_one_rank_with_another_file(shape, cause, data, old):
    elsewhere = data.parent / "elsewhere"
    elsewhere.mkdir()
    if shape:
        sparse_file(elsewhere / data.name, shape)
    words = rank("scan", data.name, "-o", old)
    assert cause in refusal((1, in_folder(data.parent, words)), (1, in_folder(elsewhere, words)))


def test_one_rank_that_cannot_write(old):
    # MPI's own shared memory must stay within the limit.
    words = rank("scan", sparse_file(old.parent / "in.npy", (1 << 23,), "uint8"), "-o", old)
    limited = ["prlimit", f"--fsize={32 << 20}", *words]
    assert "old.npy: File too large" in refusal((2, words), (1, limited))


def test_rank_0_cannot_print(data):
    words = rank("scan", data, "--memory", "32K")
    to_full_disk = ["sh", "-c", 'exec "$@" > /dev/full', "sh", *words]
    assert "No space left" in refusal((1, to_full_disk), (2, words))


@pytest.mark.parametrize("name", ["-", "table.csv"])
def test_only_a_npy_file_can_be_shared(name, tmp_path):
    (tmp_path / "table.csv").write_text("1,2\n3,4\n")
    assert "own share of a .npy file" in refusal((2, in_folder(tmp_path, rank("reduce", name))))


@pytest.mark.parametrize(("killed_rank", "form"), [(None, "npy"), (0, "npy"), (1, "npy"), (0, "csv")])
def test_an_interrupt(killed_rank, form, old):
    """Once one rank has ended, mpirun kills those that have not yet taken the signal."""
    # So long that it cannot finish first, with a result that takes little room.
    path = sparse_file(old.parent / "in.npy", (1 << 20, 1 << 16), "uint8")
    command = rank(
        "reduce", path, "--op", "logsumexp", "--axis", 1, "--memory", "1M", "-o", old, "--format", form
    )
    ignoring = ["sh", "-c", 'trap "" TERM && exec "$@"', "sh", *command]
    words = launcher(*((1, ignoring if number == killed_rank else command) for number in range(2)))

    def has_begun():
        try:
            return any(file.stat().st_size for file in temporary_files(old.parent))
        except FileNotFoundError:  # the trial that checks the path
            return False

    with subprocess.Popen(words, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(has_begun)
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(60) != 0
    path.unlink()


def test_npy_to_standard_output_by_format(tmp_path):
    path = tmp_path / "in.npy"
    np.save(path, np.arange(10))
    assert printed((2, rank("scan", path, "--format", "npy"))) == output("scan", path, "-o", "-")
