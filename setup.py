"""Builds the compiled kernels. They are optional: without a C compiler their NumPy twins run."""

import platform
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

FLAGS = ["-O3", "-mpopcnt"] if platform.machine() == "x86_64" else ["-O3"]

kernels = cythonize(
    [
        Extension(".".join(source.with_suffix("").parts), [str(source)], extra_compile_args=FLAGS)
        for source in sorted(Path("ilp").rglob("*.pyx"))
    ],
    build_dir="build",
    quiet=True,
)
for kernel in kernels:
    kernel.optional = True
setup(ext_modules=kernels)
