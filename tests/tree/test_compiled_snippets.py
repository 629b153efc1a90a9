"""The manual's snippets compile. For each language, a file of snippets/ has what they assume."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from manual import ROOT, snippets

SURROUNDINGS = Path(__file__).with_name("snippets")
FILES = {"cpp": "all.cpp", "cuda": "all.cu", "c": "all.c", "opencl": "all.cl"}
INCLUDE = f"-I{ROOT / 'include'}"
BUILD = Path(os.environ.get("TREEFOLD_BINARY", ROOT / "build/treefold")).resolve().parent


def tool(name):
    return shutil.which(name) or pytest.skip(f"there is no {name}")


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("snippets")
    for snippet in snippets(*FILES):
        (made / snippet.name).write_text(f'#line {snippet.line} "{snippet.page}"\n{snippet.text}', "utf-8")
    for name in FILES.values():
        shutil.copy(SURROUNDINGS / f"{name}.in", made / name)
    return made


def test_every_snippet_is_in_a_language_that_is_tested():
    """tests/python runs those in Python, and test_shell_snippets.py the commands."""
    for snippet in snippets():
        assert snippet.language in (*FILES, "cmake", "python", "sh", "console", "text"), snippet.name
        if snippet.language == "text":
            assert not re.search(r"[;{]$", snippet.text, re.MULTILINE), f"{snippet.name} needs its language"


@pytest.mark.parametrize("language", FILES)
def test_every_snippet_has_its_surroundings(language, folder):
    included = re.findall(rf'#include "(.*\.\d+\.{language})"', (folder / FILES[language]).read_text())
    assert sorted(included) == sorted(snippet.name for snippet in snippets(language))


def test_cpp(folder):
    flags = ["-std=c++20", "-fsyntax-only", "-DOMPI_SKIP_MPICXX"]
    run(tool("mpicxx"), *flags, INCLUDE, folder / "all.cpp")


def test_cuda(folder):
    nvcc = os.environ.get("CUDACXX") or tool("nvcc")
    flags = ["-std=c++20", "-arch=sm_75", "--extended-lambda", "--ptx", "--fdevice-syntax-only"]
    run(nvcc, *flags, INCLUDE, "all.cu", cwd=folder)


def test_c(folder):
    run(tool("cc"), "-std=c99", "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only", INCLUDE, folder / "all.c")


def test_opencl_c(folder):
    (folder / "all.sim").write_text("all.cl\nsum_of_ranks\n100 1 1\n100 1 1\n<size=4 fill=0 float dump>\n")
    options = ["--data-races", "--build-options", f"-I. {INCLUDE}"]
    result = run(tool("oclgrind-kernel"), *options, "all.sim", cwd=folder)
    assert result.stderr == ""
    assert "out[0] = 4950" in result.stdout


def test_cmake(tmp_path):
    """Each is configured against the installed package. tests/install also builds and runs such a project."""
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "prefix")
    project = (
        "cmake_minimum_required(VERSION 3.25)\nproject(user LANGUAGES CXX)\nadd_executable(app app.cpp)\n"
    )
    (tmp_path / "CMakeLists.txt").write_text(project + "".join(snippet.text for snippet in snippets("cmake")))
    (tmp_path / "app.cpp").touch()
    run(
        "cmake",
        "-S",
        tmp_path,
        "-B",
        tmp_path / "build",
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix",
    )
    assert "libtreefold" in (tmp_path / "build/build.ninja").read_text()
