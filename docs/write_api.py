"""Write docs/api.md from the docstrings: python docs/write_api.py"""

import inspect
import re
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

import kalends
import kalends.dask
import kalends.plots

INTRODUCTION = """# API reference

Written from the docstrings by `docs/write_api.py`. Estimators follow scikit-learn's conventions,
and each has `.save(path)`, which [`load`](#load) reads. `texts` is any sequence of `str`. Section
and equation numbers refer to [the paper](method.md).
"""
# Within a task, each call is followed by the types that it returns.
TASKS = {
    "Reading a corpus": """read_corpus Corpus Problem parse_date stated_dates
        inspect_corpus Inspection Copies Excerpt RecurringPassage StatedYear""",
    "Dating": """Dater DateEstimator DateEstimates RollingDates Outlier PhraseHistory
        DateValidation DatedDocuments Shift LimitsTable Citation""",
    "Authors and other labels": """Attributor Verification ClaimRates verdicts
        LabelEstimator LabelEstimates RollingLabels LabelOutlier LabelValidation LabelledDocuments
        cosine_delta impostors LabelScores map_corpus CorpusMap Tree""",
    "Places": """Locator PlaceEstimator PlaceEstimates PlaceCells PlaceOutlier PlaceValidation
        PlacedDocuments""",
    "Restoring lost letters": "Restorer Gap Attestation Proposal",
    "Questioning an estimate": """Explanation Parallel Passage Phrase Habit Segment Judgement
        Concordance Occurrence strike_out explore Workbench""",
    "Measuring errors": """evaluate Evaluation NumberEvaluation Errors Period CategoryEvaluation
        Hits JointEvaluation""",
    "Writing results": "write_results write_report write_case apply_decisions checksum",
    "Plotting": " ".join(f"plots.{name}" for name in kalends.plots.__all__),
    "Copies and reuse": """deduplicate Deduplication find_copies choose_representatives
        find_overlaps Overlaps cut_repeats find_reuse Reuse SharedPassage PassageFamily Witness""",
    "Searching": """NeighborIndex similar_pairs SimilarPairs pairwise_distances Shingler MinHasher
        shingle_hash""",
    "On a cluster": """dask.deduplicate dask.Deduplication dask.find_copies dask.build_index
        dask.ShardedIndex dask.answer""",
    "The paper's estimators": "PaperDater PaperAttributor KernelRegressor KernelClassifier",
    "Loading a model": """load ModelFileError CorruptedFileError ForeignFileError NewerFileError
        TruncatedFileError""",
    "Warnings": " ".join(name for name in kalends.__all__ if name.endswith("Warning")),
}
BASE_ESTIMATORS = kalends.DateEstimator, kalends.LabelEstimator
SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)


def call(name: str, target: Any) -> str:
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(target).parameters.values()
        if parameter.name != "self" and not parameter.name.startswith("_")
    ]
    return f"`{name}{inspect.Signature(parameters)}`"


def heading(name: str, target: Any) -> Iterator[str]:
    """How to call it or, for a type that users only receive, what it holds."""
    if not inspect.isclass(target):
        yield call(name, target)
    elif target.__module__.startswith("kalends._results."):
        names = inspect.signature(target).parameters
        fields = [f"`{field}`" for field in names if not field.startswith("_")]
        if fields:
            yield f"Fields: {', '.join(fields)}."
    elif not issubclass(target, Exception) and target not in BASE_ESTIMATORS:
        yield call(name, target)


def public_parents(cls: type) -> list[type]:
    """Its base classes that have an entry of their own."""
    return [base for base in cls.__mro__[1:] if base.__name__ in kalends.__all__]


def link(name: str) -> str:
    return f"[{name}](#{name.lower().replace('.', '')})"


def markdown(docstring: str) -> str:
    text, *sections = SECTION.split(docstring)
    parts = [text.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        entries = re.findall(r"^(\S.*)((?:\n+ +.*)*)", body, re.MULTILINE)
        lines = [f"- `{head}` {' '.join(rest.split())}".strip() for head, rest in entries]
        parts += [f"{title}:", "\n".join(lines)]
    return "\n\n".join(parts).replace("``", "`")


def members(cls: type) -> dict[str, Any]:
    """Its documented methods and properties, except those that another entry describes."""
    found = {}
    elsewhere = {base for parent in public_parents(cls) for base in parent.__mro__}
    for base in cls.__mro__:
        if base.__module__.startswith("kalends.") and base not in elsewhere:
            for name, member in vars(base).items():
                ours = inspect.isfunction(member) or isinstance(member, property | staticmethod)
                if ours and name != "save" and not name.startswith(("_", "set_")):
                    found.setdefault(name, getattr(cls, name))
    return {name: member for name, member in found.items() if inspect.getdoc(member)}


def describe(name: str, target: Any) -> Iterator[str]:
    yield f"### {name}"
    yield from heading(name, target)
    if inspect.isclass(target) and (parents := public_parents(target)):
        yield f"Inherits from {' and '.join(link(parent.__name__) for parent in parents)}."
    yield markdown(inspect.getdoc(target) or "")
    for key, member in members(target).items() if inspect.isclass(target) else ():
        yield f"#### {name}.{key}"
        if callable(member):
            yield call(key, member)
        yield markdown(inspect.getdoc(member) or "")


def reference() -> str:
    contents, parts = ["| Task | Names |", "| --- | --- |"], []
    for task, names in TASKS.items():
        contents.append(f"| {task} | {', '.join(map(link, names.split()))} |")
        parts.append(f"## {task}")
        for name in names.split():
            parts += describe(name, attrgetter(name)(kalends))
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(contents), *parts]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(reference(), "utf8")
