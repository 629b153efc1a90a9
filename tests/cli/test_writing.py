"""An output appears whole or not at all."""

import os
import resource
import signal
import stat
import subprocess

import numpy as np
import pytest
from command import command_line, npy, output, refusal

INPUT = npy(np.arange(1000))
RESULT = npy(np.arange(1000).cumsum())


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.npy"
    path.write_bytes(b"old")
    return path


def scan_to(path, **options):
    return output("scan", "-", "-o", path, input=INPUT, **options)


@pytest.mark.parametrize("name", ["new.npy", "n" * 255])
def test_a_new_file_follows_the_umask(name, tmp_path):
    assert scan_to(name, umask=0o027) == b""
    assert os.listdir() == [name]
    assert (tmp_path / name).read_bytes() == RESULT
    assert stat.S_IMODE(os.stat(name).st_mode) == 0o640


def test_a_replaced_file_keeps_its_permissions_and_owner(old):
    old.chmod(0o604)
    if os.geteuid() == 0:
        os.chown(old, 12, 34)
    before = old.stat()
    scan_to(old)
    after = old.stat()
    assert old.read_bytes() == RESULT
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


def test_the_output_may_be_the_input(old):
    old.write_bytes(INPUT)
    output("scan", old, "-o", old)
    assert old.read_bytes() == RESULT


@pytest.mark.parametrize("target", ["old.npy", "not_yet.npy"])
@pytest.mark.usefixtures("old")
def test_links_are_followed_and_kept(target, tmp_path):
    os.mkdir("folder")
    os.symlink(f"../{target}", "folder/second")
    os.symlink("folder/second", "first")
    scan_to("first")
    assert os.path.islink("first")
    assert os.path.islink("folder/second")
    assert (tmp_path / target).read_bytes() == RESULT


def test_a_fifo_stays_one():
    os.mkfifo("fifo")
    with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        scan_to("fifo")
        assert reader.read() == RESULT
    assert stat.S_ISFIFO(os.stat("fifo").st_mode)


def test_a_device_stays_one():
    # A node of our own, since a fault here would replace the machine's /dev/null when run as root.
    path = os.devnull
    if os.geteuid() == 0:
        path = "null"
        try:
            os.mknod(path, stat.S_IFCHR | 0o666, os.stat(os.devnull).st_rdev)
            os.close(os.open(path, os.O_WRONLY))
        except PermissionError:
            pytest.skip("device nodes are not allowed here")
    scan_to(path)
    assert stat.S_ISCHR(os.stat(path).st_mode)


def test_a_descriptor_path_reaches_the_open_file(old):
    with open(old, "ab") as file:
        scan_to("/dev/fd/1", stdout=file)
    assert old.read_bytes() == b"old" + RESULT


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing/out.npy", "cannot write missing/out.npy: No such file"),
        ("old.npy/out.npy", "Not a directory"),
        (".", "Is a directory"),
        ("new/", "Is a directory"),
        ("loop", "symbolic links"),
        ("n" * 256, "too long"),
        ("", "empty"),
        ("out.npz", "not .npz"),
    ],
)
@pytest.mark.usefixtures("old")
def test_a_bad_output_is_refused_before_the_input_is_read(path, cause):
    os.symlink("loop", "loop")
    assert cause in refusal("scan", "missing.npy", "-o", path)
    assert sorted(os.listdir()) == ["loop", "old.npy"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_permissions_are_respected(old):
    old.chmod(0o444)
    os.mkdir("locked", 0o555)
    for path in (old, "locked/out.npy"):
        assert "Permission denied" in refusal("scan", "missing.npy", "-o", path)


def test_a_failed_computation_leaves_the_old_file(old):
    refusal("scan", "-", "--axis", 5, "-o", old, input=INPUT)
    assert os.listdir() == [old.name]
    assert old.read_bytes() == b"old"


def test_a_failed_write_leaves_the_old_file(old):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "File too large" in refusal("scan", "-", "-o", old, input=INPUT, preexec_fn=limit_file_size)
    assert os.listdir() == [old.name]
    assert old.read_bytes() == b"old"


def stop_while_writing(words, target):
    """Returns the process, stopped while its temporary file exists, or None if it got past that."""
    process = subprocess.Popen(words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while process.poll() is None:
        for entry in os.scandir():
            try:
                if entry.name.endswith(".tmp") and entry.stat().st_size > 0:
                    process.send_signal(signal.SIGSTOP)
                    os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                    if os.path.exists(entry.name):
                        return process
                    process.send_signal(signal.SIGCONT)
            except (FileNotFoundError, ChildProcessError):
                pass
    target.write_bytes(b"old")
    return None


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_the_write_leaves_the_old_file(signal_number, old):
    np.save("in.npy", np.zeros(1 << 22, np.uint8))
    attempts = (stop_while_writing(command_line("scan", "in.npy", "-o", old), old) for _ in range(20))
    process = next(filter(None, attempts))
    process.send_signal(signal_number)
    process.send_signal(signal.SIGCONT)
    status = process.wait()
    assert sorted(os.listdir()) == ["in.npy", old.name]
    # The main thread may rename the file, and even exit, before the one that took the signal gets to run.
    whole = npy(np.zeros(1 << 22, np.uint64))
    assert (status, old.read_bytes()) in [(-signal_number, b"old"), (-signal_number, whole), (0, whole)]


@pytest.mark.parametrize("arguments", [["scan", "-"], ["scan", "-", "-o", "-"], ["--version"]])
def test_a_full_standard_output_is_reported(arguments):
    with open("/dev/full", "wb") as full:
        assert "standard output: No space left" in refusal(*arguments, input=INPUT, stdout=full)


def test_a_closed_standard_output_is_reported():
    assert "cannot write standard output" in refusal("scan", "-", input=INPUT, preexec_fn=lambda: os.close(1))


def test_binary_is_not_sent_to_a_terminal():
    ends = os.openpty()
    assert "binary" in refusal("scan", "-", "-o", "-", input=npy([1]), stdout=ends[1])
    for end in ends:
        os.close(end)
