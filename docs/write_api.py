"""Write docs/api.md from the docstrings: python docs/write_api.py"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kalends
import kalends.dask
import kalends.plots

INTRODUCTION = """# API reference

Written from the docstrings by `docs/write_api.py`. Estimators follow scikit-learn's conventions,
and each has `.save(path)`, which [`load`](#load) reads. `texts` is any sequence of `str`.
"""
SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)


def call(name: str, target: Any) -> str:
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(target).parameters.values()
        if parameter.name != "self"
    ]
    return f"`{name}{inspect.Signature(parameters)}`"


def markdown(docstring: str) -> str:
    text, *sections = SECTION.split(docstring)
    parts = [text.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        entries = re.findall(r"^(\S.*)((?:\n+ +.*)*)", body, re.MULTILINE)
        lines = [f"- `{head}` {' '.join(rest.split())}".strip() for head, rest in entries]
        parts += [f"{title}:", "\n".join(lines)]
    return "\n\n".join(parts).replace("``", "`")


def members(cls: type) -> dict[str, Any]:
    """Its documented methods and properties, without scikit-learn's and `save`."""
    found = {}
    for base in cls.__mro__:
        if base.__module__.startswith("kalends.") and base.__name__ != "Storable":
            for name, member in vars(base).items():
                ours = inspect.isfunction(member) or isinstance(member, property | staticmethod)
                if ours and not name.startswith(("_", "set_")):
                    found.setdefault(name, getattr(cls, name))
    return {name: member for name, member in found.items() if inspect.getdoc(member)}


def describe(name: str, target: Any) -> Iterator[str]:
    yield f"## {name}"
    if not (inspect.isclass(target) and issubclass(target, Exception)):
        yield call(name, target)
    yield markdown(inspect.getdoc(target) or "")
    for key, member in members(target).items() if inspect.isclass(target) else ():
        yield f"### {name}.{key}"
        if callable(member):
            yield call(key, member)
        yield markdown(inspect.getdoc(member) or "")


def reference() -> str:
    names = sorted(set(kalends.__all__) - {"plots"}, key=str.lower)
    public = {name: getattr(kalends, name) for name in names}
    for module in (kalends.dask, kalends.plots):
        prefix = module.__name__.removeprefix("kalends.")
        public |= {f"{prefix}.{name}": getattr(module, name) for name in module.__all__}
    contents = ", ".join(f"[{name}](#{name.lower().replace('.', '')})" for name in public)
    parts = [part for name, target in public.items() for part in describe(name, target)]
    return "\n\n".join([INTRODUCTION.strip(), contents, *parts]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(reference(), "utf8")
