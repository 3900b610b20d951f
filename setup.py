# SPDX-License-Identifier: GPL-2.0-only
"""Has CMake build the wheel's extension and library, in FT_BUILD or else in build/."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("FT_BUILD", ROOT / "build"))


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        # A folder that is configured keeps its flags and its Python, so that its objects serve.
        first = ["-G", "Ninja", f"-DFT_PYTHON={os.path.realpath(sys.executable)}"]
        first += os.environ.get("FT_CMAKE_FLAGS", "").split()
        for arguments in (
            ["-S", ROOT, "-B", BUILD, *([] if (BUILD / "CMakeCache.txt").exists() else first)],
            ["--build", BUILD, "--target", "ft-python", "--parallel", str(os.cpu_count())],
            ["--install", BUILD, "--component", "wheel", "--strip", "--prefix", self.build_lib],
        ):
            subprocess.run(["cmake", *arguments], check=True)
        suffix = sysconfig.get_config_var("EXT_SUFFIX")
        if not Path(self.build_lib, extension.name.replace(".", "/") + suffix).exists():
            sys.exit(f"error: {BUILD} is configured for another Python; name a new one in FT_BUILD")


# setuptools would write into CMake's build/lib, and keep files there that the package has dropped.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        ext_modules=[Extension("fault_tolerance._core", sources=[])],
        cmdclass={"build_ext": BuildWithCMake},
        options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}},
    )
