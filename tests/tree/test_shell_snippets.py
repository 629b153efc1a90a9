"""The manual's commands run, on small files of the names that they use.

Those that build, test or time the whole project would take minutes, so what they name is looked for instead.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest
from manual import ROOT, snippets

BINARY = Path(os.environ.get("TREEFOLD_BINARY", ROOT / "build/treefold")).resolve()
PROGRAMS = ROOT / "tests/checker/programs"

# Here `treefold` is the binary under test, and `mpirun` keeps to this machine.
PRELUDE = f"""set -eo pipefail
PATH={shlex.quote(str(BINARY.parent))}:$PATH
mpirun() {{ {shlex.quote(str(ROOT / "scripts/mpirun.sh"))} "${{@:2}}"; }}
"""
WORKS_ON_THE_PROJECT = re.compile(
    r"(\w+=\S+ )*(\./(run|test)\.sh|cmake|ctest|pip|python3|bench/|scripts/|\.venv/bin/|build-test/)"
)
NEEDED_BY = {
    "unzip": "unzip",
    "zstd": "zstd",
    "mpirun": "mpirun",
    "oclgrind": "--opencl",
    "nvcc": "check (?!--opencl)",
}

COMMANDS = [
    pytest.param(line, id=f"{snippet.page.name}:{snippet.line + index}")
    for snippet in snippets("sh")
    for index, line in enumerate(snippet.text.splitlines())
    if line
]


def shell(command, folder):
    words = ["bash", "-c", PRELUDE + command]
    return subprocess.run(
        words, cwd=folder, input="", capture_output=True, text=True, timeout=600, check=False
    )


def add_programs(folder):
    faulty = (PROGRAMS / "pairs/inplace_scan.bad.cu").read_text()
    (folder / "inplace_scan.cu").write_text(faulty.replace("  // FAULT: race", ""))
    # The manual's command defines BLOCK.
    tree_sum = (PROGRAMS / "scale/tree_sum.cu").read_text()
    (folder / "sum.cu").write_text(tree_sum.replace("constexpr int BLOCK = 256;", ""))
    shutil.copy(PROGRAMS / "scale/series.cu", folder)
    (folder / "util.cpp").touch()
    (folder / "kernels.cl").write_text("kernel void clear(global int* x) { x[get_global_id(0)] = 0; }\n")
    (folder / "case.sim").write_text("kernels.cl\nclear\n4 1 1\n4 1 1\n<size=16 fill=1 int>\n")
    (folder / "program").symlink_to(BINARY.parent / "examples/work_group_sums")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("commands")
    np.save(made / "x.npy", np.ones(2))
    np.savez(made / "arrays.npz", x=np.ones(2))
    np.save(made / "huge.npy", np.ones((100, 3)))
    (made / "matrix.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n")
    with tarfile.open(made / "bcsstk13.tar.gz", "w:gz") as archive:
        archive.add(made / "matrix.mtx", "bcsstk13/bcsstk13.mtx")
    (made / "penguins.csv").write_text("Species,Body Mass (g)\nAdelie,3750\nGentoo,NA\n")
    (made / "sales.csv").write_text("month,a,b,c,d\nMay,1,2,3,4\nJune,5,6,7,8\n")
    if shutil.which("zstd"):
        subprocess.run(["zstd", "-q", "huge.npy"], cwd=made, check=True)
    add_programs(made)
    return made


def check_what_it_names(command):
    words = shlex.split(command, comments=True)
    for word in words:
        if re.match(r"\./|(bench|scripts|tests)/", word):
            assert (ROOT / word).exists(), word
    if "--preset" in words:
        kind = "test" if words[0] == "ctest" else "build" if "--build" in words else "configure"
        presets = json.loads((ROOT / "CMakePresets.json").read_text())[f"{kind}Presets"]
        assert words[words.index("--preset") + 1] in [preset["name"] for preset in presets]


def link_with_the_checker(folder):
    """As docs/check.md tells a program with its own build to."""
    runtime = Path(shell("treefold check --print-runtime", folder).stdout.strip())
    flags = ["-arch=sm_90", "-lineinfo", "-g", "--no-compress", "-cudart=none", "--cudadevrt=none"]
    files = [PROGRAMS / "pairs/inplace_scan.good.cu", runtime.with_name("device_properties.cpp"), runtime]
    subprocess.run(
        ["nvcc", *flags, *files, f"-Xlinker=-rpath={runtime.parent}", "-o", folder / "my_tests"], check=True
    )


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(command, folder):
    if WORKS_ON_THE_PROJECT.match(command):
        return check_what_it_names(command)
    for tool, pattern in NEEDED_BY.items():
        if re.search(pattern, command) and not shutil.which(tool):
            pytest.skip(f"there is no {tool}")
    if "--linked" in command:
        link_with_the_checker(folder)
    result = shell(command, folder)
    has_a_finding = "series.cu --limit" in command
    assert result.returncode == (1 if has_a_finding else 0), result.stdout + result.stderr


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
@pytest.mark.parametrize("snippet", list(snippets("console")), ids=lambda snippet: snippet.name)
def test_transcripts(snippet, folder):
    command, shown = snippet.text.removeprefix("$ ").split("\n", 1)
    printed = shell(f"{command} 2>&1", folder).stdout
    # The counts vary with nvcc's release.
    assert re.sub(r"\d+ (instructions|times)", "", printed) == re.sub(r"\d+ (instructions|times)", "", shown)
