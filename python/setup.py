"""Builds the module with its own copy of libfftk.

There is no pyproject.toml, because pip would then fetch setuptools from the network.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

TOP = Path(__file__).resolve().parent.parent


def make_library(tree: Path, target: Path) -> None:
    subprocess.run(["make", "-s", f"-j{os.cpu_count() or 1}", "libfftk.la"], cwd=tree, check=True)
    suffix = "dylib" if sys.platform == "darwin" else "so"
    shutil.copy(tree / ".libs" / f"libfftk.{suffix}", target)


def build_library(target: Path) -> None:
    if (TOP / "config.status").exists():  # a configured source allows no second tree
        make_library(TOP, target)
        return
    if not (TOP / "configure").exists():
        subprocess.run([TOP / "bootstrap"], check=True)
    with tempfile.TemporaryDirectory(prefix="build-", dir=TOP) as tree:
        subprocess.run(["../configure", "--quiet", "--disable-tool"], cwd=tree, check=True)
        make_library(Path(tree), target)


class BuildWithLibrary(build_py):
    """Away from fftk's source, the module is left to use the installed library."""

    def run(self) -> None:
        super().run()
        target = Path(self.build_lib, "fftk", "libfftk.so")
        if os.environ.get("FFTK_LIBRARY"):
            shutil.copy(os.environ["FFTK_LIBRARY"], target)
        elif (TOP / "src" / "fft" / "fftk.h").exists():
            build_library(target)


class ForThisPlatform(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(cmdclass={"build_py": BuildWithLibrary}, distclass=ForThisPlatform)
