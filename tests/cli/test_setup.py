"""The choices that run.sh and test.sh make, on machines made of mock commands."""

import shutil
import subprocess

import pytest
from command import ROOT

NVCC = 'case $1 in --version) echo "release 13.0";; *) printf "compute_%s\\n" 75 80 86 90;; esac'


@pytest.fixture
def shell(tmp_path):
    """Runs shell code with the scripts loaded, and only the mocks and a few text tools on the PATH."""
    for tool in ("awk", "dirname", "env", "nproc", "paste", "sed", "sort", "tail"):
        (tmp_path / tool).symlink_to(shutil.which(tool))

    def run(code, mocks, **environment):
        for name, body in mocks.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        loads = "".join(f"source scripts/{name}.sh; " for name in ("common", "packages", "cuda"))
        return subprocess.run(
            [shutil.which("bash"), "--norc", "-euo", "pipefail", "-c", loads + code],
            cwd=ROOT,
            env={"PATH": str(tmp_path), **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.mark.parametrize(
    ("nvidia_smi", "fallback", "expected"),
    [
        ("echo 8.6", "", "ARCHITECTURES=86\n"),
        ("echo 8.6", "90", "ARCHITECTURES=86\n"),
        ("echo 9.0; echo 7.5; echo 9.0", "", "ARCHITECTURES=75;90\n"),
        ("echo 12.0", "", "ARCHITECTURES=90\n"),
        ("exit 9", "90", "ARCHITECTURES=90\n"),
        ("echo 6.1", "", "no GPU of sm_75 or newer"),
        ("echo No devices were found; exit 6", "", "no GPU of sm_75 or newer"),
    ],
)
def test_architectures(shell, nvidia_smi, fallback, expected):
    code = f'choose_back_ends "{fallback}"; echo "${{cuda_settings[*]}}"'
    assert expected in shell(code, {"nvcc": NVCC, "nvidia-smi": nvidia_smi}).stdout


def test_an_old_nvcc_is_passed_over(shell, tmp_path):
    mocks = {"old": NVCC.replace("13.0", "9.2"), "nvcc": NVCC}
    assert shell("find_nvcc", mocks, CUDACXX="old").stdout == f"{tmp_path}/nvcc\n"


def test_cuda_can_be_turned_off(shell):
    code = 'choose_back_ends 90; echo "${cuda_settings[0]}"'
    result = shell(code, {"nvcc": NVCC, "nvidia-smi": "echo 9.0"}, TREEFOLD_CUDA="OFF")
    assert result.stdout == "-DTREEFOLD_CUDA=OFF\n"


def test_only_missing_packages_are_installed(shell, tmp_path):
    mocks = {
        "cmake": "",
        "c++": "tail",  # it must read its input, or the writer may die of SIGPIPE
        "apt-get": f'echo noise; echo "$*" >>{tmp_path}/log',
        "sudo": '[ "$1" = -n ] || exec "$@"',
    }
    result = shell("need_build_packages; install_missing_packages", mocks)
    assert (result.returncode, result.stdout) == (0, "")
    assert "installing missing packages: ninja-build\n" in result.stderr
    assert (tmp_path / "log").read_text().endswith("install -y --no-install-recommends ninja-build\n")


def test_without_apt_the_packages_are_listed(shell):
    result = shell("need_build_packages; install_missing_packages", {})
    assert (result.returncode, result.stdout) == (2, "")
    assert "apt-get install g++ cmake ninja-build libcli11-dev libfmt-dev" in result.stderr
