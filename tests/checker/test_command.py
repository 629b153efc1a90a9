"""`treefold check` itself: its options, builds, runs and reports."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

RACE = """\
__device__ void put(int* cell) {
  *cell = threadIdx.x;  // \x1b[2J
}
__global__ void racy(int* cell) {
  put(cell);
}
"""

# One program for many tests, since compiling is what takes time. Its first argument says what it does.
ACTOR = r"""
#include <cublas_v2.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "race.cuh"

__global__ void count(int* cells, long rounds) {
  for (long i = 0; i < rounds; ++i) ((volatile int*)cells)[threadIdx.x] = i;
}

int main(int argc, char** argv) {
  const std::string act = argv[1];
  int* cells = nullptr;
  if (act == "idle") return 0;
  if (cudaMalloc(&cells, act == "large" ? 1 << 26 : 4096) != cudaSuccess) return 1;
  count<<<1, 256>>>(cells, act == "long" ? 1L << 40 : 1);  // LAUNCH
  cudaDeviceSynchronize();
  if (act == "race") for (int i = 0; i < 3; ++i) racy<<<1, 2>>>(cells);
  if (act == "fail") return 7;
  if (act == "crash") *(volatile int*)nullptr = 1;  // CRASH
  if (act == "echo") for (int i = 2; i < argc; ++i) printf("[%s]", argv[i]);
  if (act == "card") {
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    printf("%s %d.%d %d %d\n", card.name, card.major, card.minor, card.regsPerBlock,
           card.multiProcessorCount);
  }
#ifdef WITH_CUBLAS
  cublasHandle_t handle;
  if (act == "cublas") cublasCreate(&handle);  // CUBLAS
#endif
  int number = 0;
  if (act == "read") return printf("number? ") && scanf("%d", &number) == 1 && number == 42 ? 0 : 9;
  if (act == "wait" && printf("%d\n", getpid()) && fflush(stdout) == 0) pause();
  return cudaDeviceSynchronize();
}
"""

SMALL = """\
__global__ void fill(int* cells) { cells[threadIdx.x] = 1; }
int main() { int* cells; cudaMalloc(&cells, 128); fill<<<1, 32>>>(cells); return cudaDeviceSynchronize(); }
"""


def line_of(mark):
    return ACTOR[: ACTOR.index(f"// {mark}")].count("\n") + 1


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("actor")
    write(path, {"actor.cu": ACTOR, "race.cuh": RACE})
    return path


@pytest.fixture(scope="module")
def actor(check, nvcc, folder):
    """Linked as a user's own build system would do it."""
    runtime = Path(check("--print-runtime").stdout.strip())
    flags = ["-gencode=arch=compute_90,code=compute_90", "-lineinfo", "-g", "--no-compress", "-cudart=none"]
    files = ["actor.cu", runtime.with_name("device_properties.cpp"), runtime]
    linking = ["--cudadevrt=none", "-Xlinker", f"-rpath={runtime.parent}", "-o", "actor"]
    subprocess.run([nvcc, *flags, *files, *linking], cwd=folder, check=True)
    return folder / "actor"


@pytest.fixture
def act(check, actor):
    def run(name, *options):
        return check("--linked", *options, "--", actor, name, cwd=actor.parent)

    return run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a .cu file"),
        ("a.cu -O2", "nvcc's flags go after --"),
        ("a.cu --arg", "--arg needs a value"),
        ("a.cu --arch hopper", "not an architecture"),
        ("a.cu --arch sm_99", "use one of sm_13, sm_20"),
        ("a.cu --budget 0", "not an amount"),
        ("a.cu --budget=nan", "not an amount"),
        ("a.cu --budget 1e30", "not an amount"),
        ("a.cu --memory 3X", "not an amount"),
        ("a.cu --limit registers=5", "registers-per-block"),
        ("a.cu --limit threads-per-block=2048", "more than any card's"),
        ("a.cu --only both", "neither optimized nor debug"),
        ("--linked", "needs a program"),
        ("--linked --opencl -- true", "exclude each other"),
        ("--linked a.cu -- true", "builds nothing"),
        ("--opencl --budget 5 -- true", "--budget is for CUDA"),
    ],
)
def test_bad_arguments_are_refused(run_check, arguments, message):
    result = run_check(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_what_is_missing_is_named(run_check, folder):
    for file, message in [
        ("absent.cu", "there is no file 'absent.cu'"),
        ("actor.cu", "CUDACXX names 'none'"),
    ]:
        result = run_check(file, cwd=folder, env={**os.environ, "CUDACXX": "none"})
        assert result.returncode == 2
        assert message in result.stdout


def test_a_clean_run_follows_the_programs_output(check, actor):
    result = check("--linked", "--arg", "--json", "--arg=", "--arg", "--", "--", actor, "echo", "a b")
    assert result.returncode == 0
    output, summary = result.stdout.splitlines()
    assert output == "[a b][--json][][--]"
    assert re.fullmatch(r"treefold check: no findings; ran 1 launch and \d+ instructions", summary)


def test_a_finding_reads_like_a_compilers(act):
    result = act("race")
    lines = result.stdout.splitlines()
    assert result.returncode == 1
    assert lines[0].startswith("race.cuh:2: error: race: ")
    assert lines[1:3] == [r"    2 |   *cell = threadIdx.x;  // \x1b[2J", "race.cuh:5: note: called from here"]
    assert "      = in kernel racy(int*)" in lines
    assert lines[-1].startswith("treefold check: 1 error; ran 4 launches")
    assert "\x1b" not in result.stdout


def test_json_counts_repeats_within_a_run_and_not_across_runs(check, act, folder):
    once = json.loads(act("race", "--json").stdout)
    twice = json.loads(check("actor.cu", "--json", "--arg", "race", cwd=folder).stdout)
    assert (twice["format_version"], twice["status"], twice["exit_status"]) == (1, "findings", 1)
    assert [(run["build"], run["exit_status"]) for run in twice["runs"]] == [("optimized", 0), ("debug", 0)]
    [finding] = twice["findings"]
    assert (finding["file"], finding["line"], finding["source"]) == ("race.cuh", 2, RACE.splitlines()[1])
    assert finding["count"] == once["findings"][0]["count"] >= 3
    assert not finding["only_in_debug_build"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("idle", 3, "not fully checked: the program launched no kernel"),
        ("fail", 2, "error: the program exited with status 7"),
        ("crash", 2, f"actor.cu:{line_of('CRASH')}: error: the program was killed by signal 11"),
        ("long --budget 1e5", 3, "budget"),
        ("large --memory 16M", 3, "--memory"),
        ("none --limit threads-per-block=128", 1, f"actor.cu:{line_of('LAUNCH')}: error: unchecked-launch"),
        ("card --arch sm_20 --limit multiprocessors=7", 0, "treefold check 2.0 32768 7"),
    ],
)
def test_how_a_run_ends(act, arguments, status, message):
    result = act(*arguments.split())
    assert result.returncode == status, result.stdout
    assert message in result.stdout
    assert ("no findings" in result.stdout) == (status == 0)


def test_the_users_flags_are_adapted_and_only_a_call_that_happens_is_a_gap(check, folder):
    flags = shlex.split("-O2 -DWITH_CUBLAS -arch sm_80 -o never -cudart shared -lcudart -lcublas -x cu")
    result = check("actor.cu", "--arg", "cublas", "--", *flags, cwd=folder)
    assert result.returncode == 3
    assert re.search(
        rf"^actor.cu:{line_of('CUBLAS')}: not fully checked: .*cublasCreate", result.stdout, re.M
    )
    assert "with -G" not in result.stdout
    result = check("actor.cu", "--arg", "card", "--", *flags, "-G", cwd=folder)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("treefold check 8.0 65536 4\n")
    assert result.stdout.count("launch") == 1
    assert not (folder / "never").exists()


def test_a_compiler_error_is_shown_once(check, tmp_path):
    write(tmp_path, {"my file.cu": "int main() { return absent; }\n"})
    result = check("my file.cu", "--json", cwd=tmp_path)
    document = json.loads(result.stdout)
    assert (result.returncode, document["status"], document["runs"]) == (2, "failed", [])
    assert result.stderr.count("my file.cu(1): error") == 1
    assert document["compiler_output"] == result.stderr


def test_a_failure_of_the_debug_build_alone_is_not_clean(check, tmp_path):
    write(tmp_path, {"a.cu": "#ifdef __CUDACC_DEBUG__\n#error no\n#endif\n" + SMALL})
    result = check(tmp_path / "a.cu")
    assert result.returncode == 3
    assert "not fully checked: the program could not be built with -G" in result.stdout


def test_a_finding_of_the_debug_build_alone_says_so(check, tmp_path):
    unset = SMALL.replace("cells[threadIdx.x] = 1", "int sum; cells[threadIdx.x] = ++sum")
    write(tmp_path, {"a.cu": unset.replace("cudaDeviceSynchronize()", "7")})
    result = check(tmp_path / "a.cu")
    assert result.returncode == 1
    assert "a.cu:1: error: uninitialized-read: thread 0 of block 0 reads a local variable" in result.stdout
    assert "seen only in the -G build" in result.stdout
    assert "note: the program exited with status 7" in result.stdout


def test_odd_names_are_safe_and_work(check, tmp_path):
    odd = "-a b,'\"$(touch planted)`touch planted`;é\\\n" + os.fsdecode(b"\xff")
    main = """#include <cstdio>
#include "../race.cuh"
#include "sibling.h"
#include <included.h>
int main() { int* cell; cudaMalloc(&cell, size()); racy<<<1, 2>>>(cell); return puts(__FILE__) < 0; }
"""
    home, scratch = tmp_path / odd, tmp_path / f"tmp{odd}"
    files = {f"{odd}/{odd}.cu": main, f"{odd}/sibling.h": "int size();\n", "race.cuh": RACE}
    write(home, {**files, f"i{odd}/included.h": "", f"{odd}/{odd}.cpp": "int size() { return 4; }\n"})
    scratch.mkdir()
    arguments = [f"{odd}/{odd}.cu", f"./{odd}/{odd}.cpp", "--json", "--", f"-Ii{odd}"]
    result = check(*arguments, cwd=home, env={**os.environ, "TMPDIR": str(scratch)})
    assert result.returncode == 1, result.stderr
    assert json.loads(result.stdout)["findings"][0]["file"] == "race.cuh"
    assert result.stderr.endswith("\\xff.cu\n")
    assert not list(tmp_path.rglob("planted"))
    assert not list(scratch.iterdir())


def test_a_file_is_shown_as_it_was_named(check, tmp_path):
    name = os.fsdecode(b'./a "b"\xff.cu')
    write(tmp_path, {name: SMALL})
    result = check(name, "--json", "--only", "debug", "--limit", "registers-per-block=32", cwd=tmp_path)
    [finding] = json.loads(result.stdout)["findings"]
    assert (finding["kind"], finding["file"], finding["line"]) == ("unchecked-launch", name, 2)


def test_relocatable_device_code(check, tmp_path):
    user = "__device__ int one();\nextern __device__ int two;\n" + SMALL.replace("= 1;", "= one() + two;")
    write(tmp_path, {"a.cu": user, "b.cu": "__device__ int two = 2;\n__device__ int one() { return 1; }\n"})
    result = check("a.cu", "b.cu", "--only", "optimized", "--", "-rdc=true", cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("source", ["file", "open pipe"])
def test_both_runs_read_the_same_input(check, folder, tmp_path, source):
    write(tmp_path, {"input": "42\n"})
    reader, writer = os.pipe()
    os.write(writer, b"42\n")
    with open(tmp_path / "input") as file:
        result = check("actor.cu", "--arg", "read", cwd=folder, stdin=file if source == "file" else reader)
    os.close(reader)
    os.close(writer)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("number? ") == 1
    assert "with -G" in result.stdout


def read_until(descriptor, pattern):
    text = ""
    while not re.search(pattern, text):
        text += os.read(descriptor, 4096).decode()
    return text


@pytest.fixture
def on_terminal(binary, nvcc, folder):
    """Starts the command, and returns it with the terminal's other end."""
    ours, theirs = pty.openpty()
    started = []

    def start(*arguments, **environment):
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        started.append(
            subprocess.Popen([binary, "check", *arguments], cwd=folder, env=environment, **streams)
        )
        os.close(theirs)
        return started[0], ours

    yield start
    started[0].terminate()
    started[0].wait()
    os.close(ours)


def test_a_terminal_gets_its_prompt_once_and_colour(on_terminal):
    process, terminal = on_terminal("actor.cu", "--arg", "read")
    read_until(terminal, r"number\? ")
    os.write(terminal, b"42\n")
    assert "\x1b[1;32mno findings" in read_until(terminal, "with -G")
    assert process.wait() == 0


def test_a_long_run_shows_progress(on_terminal, actor):
    _, terminal = on_terminal("--linked", "--budget", "1T", "--", actor, "long")
    read_until(terminal, r"\rtreefold check: .* instructions \(\d+% of the budget\)")


def test_no_color_is_respected(on_terminal, actor):
    _, terminal = on_terminal("--linked", "--", actor, "race", NO_COLOR="1")
    assert "\x1b" not in read_until(terminal, "launches")


def test_a_signal_ends_the_program_and_removes_the_files(on_terminal, actor, tmp_path):
    process, terminal = on_terminal("--linked", "--", actor, "wait", TMPDIR=str(tmp_path))
    program = int(read_until(terminal, r"\n"))
    assert list(tmp_path.iterdir())
    process.send_signal(signal.SIGTERM)
    assert process.wait() == -signal.SIGTERM
    assert not list(tmp_path.iterdir())
    assert not Path(f"/proc/{program}").exists()


def test_a_signal_ends_the_compilers_too(on_terminal, tmp_path):
    process, _ = on_terminal("actor.cu", TMPDIR=str(tmp_path))
    while process.poll() is None and not any(files for _, _, files in os.walk(tmp_path) if len(files) > 2):
        time.sleep(0.01)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == -signal.SIGTERM
    time.sleep(0.3)
    assert not list(tmp_path.iterdir())
