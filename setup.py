"""Build src/kalends/_native/core.pyx, with the C in csrc, as one abi3 extension."""

import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

GENERATED = Path("build", "generated")
# Fused multiply-add would make distances depend on the instruction set.
GNU_FLAGS = ["-std=c11", "-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
FLAGS = {
    "unix": [*GNU_FLAGS, "-fvisibility=hidden"],
    "msvc": ["/std:c11", "/O2"],
    # On Windows GCC does not align the stack for the vectors that it keeps there (its bug 54412).
    "mingw32": [*GNU_FLAGS, "-Wa,-muse-unaligned-vector-move"],
}


class BuildWithFlags(build_ext):
    def build_extension(self, ext: Extension) -> None:
        ext.extra_compile_args = FLAGS.get(self.compiler.compiler_type, GNU_FLAGS)
        super().build_extension(ext)


def sources(pattern: str) -> list[str]:
    return [path.as_posix() for path in sorted(Path("csrc").glob(pattern))]


extension = Extension(
    "kalends._native.core",
    ["src/kalends/_native/core.pyx", *sources("*/*.c")],
    depends=sources("*/*.h") + sources("*/*.py"),
    include_dirs=["csrc/core", str(GENERATED)],
    define_macros=[("Py_LIMITED_API", "0x030B0000")],
    py_limited_api=True,
)
runpy.run_path("csrc/core/unicode_tables.py")["write"](GENERATED)
setup(
    ext_modules=cythonize(
        [extension],
        build_dir="build/cython",
        compiler_directives={"language_level": 3, "boundscheck": False, "wraparound": False},
    ),
    cmdclass={"build_ext": BuildWithFlags},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
