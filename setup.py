"""Build each src/kalends/_native/NAME.pyx, with the C in csrc/NAME, as one abi3 extension."""

import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

GENERATED = Path("build", "generated")
# Fused multiply-add would make distances depend on the instruction set.
GNU_FLAGS = ["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
FLAGS = ["/std:c11", "/O2"] if sys.platform == "win32" else [*GNU_FLAGS, "-fvisibility=hidden"]


def extension(binding: Path) -> Extension:
    folder = Path("csrc", binding.stem)
    return Extension(
        f"kalends._native.{binding.stem}",
        [path.as_posix() for path in (binding, *sorted(folder.glob("*.c")))],
        depends=[path.as_posix() for path in sorted(folder.iterdir()) if path.is_file()],
        include_dirs=[str(folder), str(GENERATED)],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
    )


runpy.run_path("csrc/core/unicode_tables.py")["write"](GENERATED)
setup(
    ext_modules=cythonize(
        [extension(binding) for binding in sorted(Path("src/kalends/_native").glob("*.pyx"))],
        build_dir="build/cython",
        compiler_directives={"language_level": 3, "boundscheck": False, "wraparound": False},
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
