"""A file that is taken in chunks gives the bits of one call, in bounded memory."""

import subprocess

import numpy as np
import pytest
from command import available_devices, command_line, npy, output, random_array, refusal, run
from streaming_cases import FULL, Case, Usage, measured, random_case, sparse_file


def usage_of(*arguments):
    return Usage.parse(subprocess.check_output(measured(command_line(*arguments)), timeout=300))


def assert_streams_alike(case, folder, device="cpu"):
    path, out = case.save(folder), folder / "out.npy"
    expected = case.in_one_call(path, "-o", "-")
    output(case.command, path, *case.options, "--memory", case.memory, "-o", out, device=device)
    assert out.read_bytes() == expected, str(case)


@pytest.mark.parametrize("seed", range(2000 if FULL else 150))
def test_random_files(seed, tmp_path):
    assert_streams_alike(random_case(seed), tmp_path)


@pytest.mark.parametrize("seed", range(40 if FULL else 3))
def test_random_files_on_other_devices(seed, tmp_path):
    devices = [name for name in available_devices() if name != "cpu"]
    if not devices:
        pytest.skip("there is no CUDA or OpenCL device")
    for device in devices:
        assert_streams_alike(random_case(seed, elements=5000, wide_fortran=seed % 3 == 2), tmp_path, device)


@pytest.mark.parametrize("seed", range(600 if FULL else 50))
def test_random_lines_that_jump_about_in_a_fortran_file(seed, tmp_path):
    assert_streams_alike(random_case(seed, wide_fortran=True), tmp_path)


@pytest.mark.parametrize("shape", [(100, 30_001), (20, 7, 20_001), (150, 7001, 3)])
@pytest.mark.parametrize("options", [["--initial", "0.1"], ["--reverse", "--exclusive"]])
def test_a_scan_of_many_interleaved_rows_reads_them_twice(shape, options, tmp_path):
    array = np.asfortranarray(random_array(shape, "float32"))
    assert_streams_alike(Case("scan", array, options, 16 << 20), tmp_path)
    usage = usage_of("scan", tmp_path / "in.npy", *options, "--memory", "16M", "-o", tmp_path / "out.npy")
    assert usage.bytes_read < 2.1 * array.nbytes


@pytest.mark.parametrize("seed", range(1000 if FULL else 80))
def test_random_pipes_give_the_same_or_are_refused(seed, tmp_path):
    case = random_case(f"pipe {seed}")
    path = case.save(tmp_path)
    source = {"input": path.read_bytes()} if seed % 4 < 2 else {}
    target = ["-o", "-"] if seed % 2 else []
    name = "-" if source else path
    result = run(case.command, name, *case.options, "--memory", case.memory, *target, **source)
    if result.returncode == 0:
        assert result.stdout == case.in_one_call(path, *target), str(case)
        return
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"raise --memory" in result.stderr
    assert source or case.may_go_out_of_order(), str(case)


@pytest.mark.parametrize(
    ("shape", "order", "words"),
    [
        ((100_001,), "C", "reduce"),
        ((100_001,), "C", "scan --exclusive"),
        ((30_001, 3), "C", "scan --axis 0"),
        ((3, 30_001), "C", "scan --axis 1"),
        ((30_001, 3), "C", "reduce --axis 1 --op var"),
        ((30_001, 3), "C", "scan --axis 1 --reverse"),
        ((301, 5, 70), "C", "reduce --axis 0,2"),
        ((3, 30_001), "F", "reduce"),
        ((30_001, 3), "F", "reduce --axis 0"),
    ],
)
@pytest.mark.parametrize("target", [[], ["-o", "-"]])
def test_what_can_go_in_order_streams_from_pipe_to_pipe(shape, order, words, target):
    command, *options = words.split()
    data = npy(np.asarray(random_array(shape, "float32"), order=order))
    expected = output(command, "-", *options, *target, input=data)
    assert output(command, "-", *options, *target, "--memory", "64K", input=data) == expected


def test_a_fortran_file_is_printed_in_order(tmp_path):
    path = tmp_path / "in.npy"
    np.save(path, np.asfortranarray(random_array((3, 30_001), "float32")))
    assert output("scan", path, "--memory", "64K") == output("scan", path)


@pytest.mark.parametrize(
    ("order", "words", "cause"),
    [
        ("C", "reduce --op var", "var takes two passes"),
        ("C", "reduce --op std", "std takes two passes"),
        ("C", "scan --reverse", "--reverse starts from the end"),
        ("F", "scan", "out of order"),
    ],
)
def test_what_a_pipe_cannot_give_is_refused(order, words, cause, tmp_path):
    command, *options = words.split()
    data = npy(np.ones((30_000, 3), order=order))
    message = refusal(command, "-", *options, "--memory", "64K", "-o", tmp_path / "out.npy", input=data)
    assert cause in message
    assert "save it to a file first, or raise --memory" in message
    assert not list(tmp_path.iterdir())


def test_a_pipe_that_no_machine_could_hold_is_refused(tmp_path):
    header = (
        sparse_file(tmp_path / "in.npy", (0,))
        .read_bytes()
        .replace(b"(0,), }" + 15 * b" ", b"(%d,), }" % 2**50)
    )
    message = refusal("reduce", "-", "--op", "var", input=header)
    assert "two passes" in message
    assert "bytes of memory: save it to a file first\n" in message


def test_a_reverse_scan_is_not_printed_past_the_limit(tmp_path):
    path = sparse_file(tmp_path / "in.npy", (100_000,))
    assert "write a .npy file with -o" in refusal("scan", path, "--reverse", "--memory", "64K")


@pytest.mark.parametrize("from_pipe", [False, True])
def test_one_end_is_held_if_that_fits(from_pipe, tmp_path):
    case = Case("scan", random_array((100_001,), "float32"), ["--reverse"], 500_000)
    path, out = case.save(tmp_path), tmp_path / "out.npy"
    words = ["--reverse", "--memory", case.memory, "-o"]
    if from_pipe:
        output("scan", "-", *words, out, input=path.read_bytes())
    found = out.read_bytes() if from_pipe else output("scan", path, *words, "-")
    assert found == case.in_one_call(path, "-o", "-")


def test_a_redirected_file_is_not_a_pipe(tmp_path):
    data = npy(random_array((100_001,), "float32"))
    (tmp_path / "in").write_bytes(b"skipped" + data)
    with open(tmp_path / "in", "rb", buffering=0) as file:
        file.seek(len(b"skipped"))
        found = output("reduce", "-", "--op", "var", "--memory", "64K", stdin=file)
    assert found == output("reduce", "-", "--op", "var", input=data)


@pytest.mark.parametrize("size", ["65536", "64k", "64KB", "64KiB", "0.0625M"])
def test_sizes_are_in_powers_of_1024(size):
    data = npy(np.ones(100_000))
    assert "--memory allows 65536:" in refusal("reduce", "-", "--op", "var", "--memory", size, input=data)


@pytest.mark.parametrize("size", ["", "M", "-1M", "1X", "1Mi", "1 M", "1.2.3", "inf", "0", "1023"])
def test_bad_sizes(size):
    assert "--memory: " in refusal("reduce", "-", "--memory", size, input=npy([1]))


@pytest.mark.parametrize(
    "words", ["reduce --op max", "scan --op mean", "reduce --axis 2", "scan --initial x"]
)
def test_a_stream_is_refused_as_one_call_is(words):
    command, *options = words.split()
    data = npy(np.ones((100, 100), complex))
    assert refusal(command, "-", *options, "--memory", "8K", input=data) == refusal(
        command, "-", *options, input=data
    )


@pytest.mark.parametrize(
    ("shape", "order", "words"),
    [
        ((-1,), "C", "reduce --op var"),
        ((-1,), "C", "scan --reverse"),
        ((4, -1), "C", "reduce --axis 0"),
        ((-1, 4), "C", "scan --axis 0"),
        ((1024, -1), "C", "reduce --axis 0 --op argmax"),
        ((64, -1), "F", "scan"),
        ((-1, 4), "F", "scan --axis 1"),
    ],
)
def test_memory_stays_near_the_limit_and_reads_stay_long(shape, order, words, tmp_path):
    command, *options = words.split()
    limit, elements = 8 << 20, 1 << (27 if FULL else 25)
    shape = tuple(elements // -np.prod(shape).item() if extent < 0 else extent for extent in shape)
    path, out = sparse_file(tmp_path / "in.npy", shape, order=order), tmp_path / "out.npy"
    usage = usage_of(command, path, *options, "--memory", limit, "-o", out)
    out.unlink()
    assert usage.peak_memory < usage_of("--version").peak_memory + 3 * limit
    assert usage.bytes_read < 2.1 * path.stat().st_size
    assert usage.bytes_read / usage.reads > 2000


def test_a_large_file_streams_unasked(tmp_path):
    path = sparse_file(tmp_path / "in.npy", (2**32 + 5 if FULL else 2**29,), "uint8")
    with open(path, "r+b") as file:
        file.seek(-1, 2)
        file.write(b"\7")
    assert usage_of("reduce", path, "--op", "argmax", "-o", tmp_path / "out.npy").peak_memory < 300e6
    assert np.load(tmp_path / "out.npy") == np.load(path, mmap_mode="r").size - 1
