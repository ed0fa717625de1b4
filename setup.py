"""Build src/kalends/_native/core.pyx, with the C in csrc, as one abi3 extension."""

import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

GENERATED = Path("build", "generated")
# Fused multiply-add would make distances depend on the instruction set.
GNU_FLAGS = ["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
FLAGS = ["/std:c11", "/O2"] if sys.platform == "win32" else [*GNU_FLAGS, "-fvisibility=hidden"]


def sources(pattern: str) -> list[str]:
    return [path.as_posix() for path in sorted(Path("csrc").glob(pattern))]


extension = Extension(
    "kalends._native.core",
    ["src/kalends/_native/core.pyx", *sources("*/*.c")],
    depends=sources("*/*.h") + sources("*/*.py"),
    include_dirs=["csrc/core", str(GENERATED)],
    define_macros=[("Py_LIMITED_API", "0x030B0000")],
    py_limited_api=True,
    extra_compile_args=FLAGS,
)
runpy.run_path("csrc/core/unicode_tables.py")["write"](GENERATED)
setup(
    ext_modules=cythonize(
        [extension],
        build_dir="build/cython",
        compiler_directives={"language_level": 3, "boundscheck": False, "wraparound": False},
    ),
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
