"""A stream that goes wrong leaves an earlier output as it was, and nothing else behind."""

import os
import resource
import signal
import subprocess

import numpy as np
import pytest
from command import command_line, npy, output, random_array, refusal
from streaming_cases import sparse_file, temporary_files, wait_until

DATA = npy(random_array((100_001,), "float32"))
SMALL = ["--memory", "32K"]


@pytest.fixture
def old(tmp_path):
    """An earlier output, which must outlast the test."""
    path = tmp_path / "old.npy"
    path.write_bytes(b"old")
    yield path
    assert path.read_bytes() == b"old"
    assert not temporary_files(tmp_path)


def start(*arguments, **options):
    def heed_interrupts():
        for ignored_in_the_background in (signal.SIGINT, signal.SIGHUP):
            signal.signal(ignored_in_the_background, signal.SIG_DFL)

    words = command_line(*arguments, *SMALL)
    return subprocess.Popen(words, stderr=subprocess.PIPE, bufsize=0, preexec_fn=heed_interrupts, **options)


@pytest.mark.parametrize("command", ["reduce", "scan"])
@pytest.mark.parametrize(
    ("data", "cause"),
    [(DATA[:-1], "but only 400003 follow"), (DATA[:5000], "truncated"), (DATA + b"\0", "goes on after")],
    ids=["a byte short", "far short", "a byte long"],
)
def test_a_pipe_of_the_wrong_length(command, data, cause, old):
    message = refusal(command, "-", *SMALL, "-o", old, input=data)
    assert message.startswith("treefold: standard input: ")
    assert cause in message


def test_a_truncated_pipe_prints_no_reduction():
    assert "truncated" in refusal("reduce", "-", "--axis", 1, *SMALL, input=npy(np.ones((100, 1000)))[:-1])


def test_a_file_that_shrinks(tmp_path):
    path = sparse_file(tmp_path / "in.npy", (1 << 24,))
    with start("scan", path, "-o", "-", stdout=subprocess.PIPE) as process:
        process.stdout.read(1)
        os.truncate(path, 1000)
        _, message = process.communicate(timeout=60)
    assert process.returncode == 2
    assert b"in.npy: the file was truncated while" in message


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_in_mid_stream(signal_number, old):
    def has_begun_to_write():
        return any(path.read_bytes().startswith(b"\x93NUMPY") for path in temporary_files(old.parent))

    with start("scan", "-", "-o", old, stdin=subprocess.PIPE) as process:
        process.stdin.write(DATA[:200_000])
        wait_until(has_begun_to_write)
        process.send_signal(signal_number)
        assert process.wait(60) == -signal_number


def test_a_file_too_large_is_refused_before_the_data_is_read(old):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    message = refusal("scan", "-", *SMALL, "-o", old, input=DATA[:1000], preexec_fn=limit_file_size)
    assert "old.npy: File too large" in message


def test_a_full_disk(tmp_path):
    """A disk of 64 KiB, mounted where only this test can see it."""
    script = 'mount -t tmpfs -o size=64k none "$0" && cd "$0" && echo mounted && echo old > old.npy && '
    script += '{ "$@"; echo "$?"; ls -A; cat old.npy; }'
    words = ["sh", "-c", 'unshare -rm sh -c "$@"', "sh", script, tmp_path]
    words += command_line("scan", "-", *SMALL, "-o", "old.npy")
    result = subprocess.run(words, input=DATA, capture_output=True, timeout=60, check=False)
    if not result.stdout.startswith(b"mounted"):
        pytest.skip(f"cannot mount a small disk: {result.stderr.decode().strip()}")
    assert result.stdout.split() == [b"mounted", b"2", b"old.npy", b"old"]
    assert result.stderr == b"treefold: cannot write old.npy: No space left on device\n"


@pytest.mark.parametrize("target", [[], ["-o", "-"]])
def test_a_failed_write_does_not_wait_for_a_stalled_pipe(target):
    with (
        open("/dev/full", "wb") as full,
        start("scan", "-", *target, stdin=subprocess.PIPE, stdout=full) as process,
    ):
        process.stdin.write(DATA[:6000])
        assert process.wait(60) == 2
        assert process.stderr.read() == b"treefold: cannot write standard output: No space left on device\n"


@pytest.mark.parametrize("options", [[], ["--reverse"]])
def test_the_output_may_be_the_input(options, tmp_path):
    path = tmp_path / "in.npy"
    path.write_bytes(DATA)
    output("scan", path, *options, *SMALL, "-o", path)
    assert path.read_bytes() == output("scan", "-", *options, "-o", "-", input=DATA)
