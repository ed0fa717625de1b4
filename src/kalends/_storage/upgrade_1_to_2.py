"""Turn the records of a version 1 file into those of version 2.

Version 1 named classes as the code did, and left many constants in the code. The numbers below
are those of release 0.1.0. They describe old files, so they must not follow later changes.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np

from .schema import Record

Fields = dict[str, Any]


def upgrade_1_to_2(model: Record) -> Record:
    upgraded: dict[Record, Record] = {}

    def upgrade(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(upgrade, value))
        if isinstance(value, dict):
            return {key: upgrade(item) for key, item in value.items()}
        if not isinstance(value, Record):
            return value
        if value not in upgraded:
            fields = _Required(value.name, upgrade(value.fields))
            # What fold=True did then is now called "latin".
            if "fold" in fields:
                fields["fold"] = "latin" if fields["fold"] else False
            if value.name in _CONVERSIONS:
                upgraded[value] = _CONVERSIONS[value.name](fields)
            else:
                upgraded[value] = Record(_RENAMED.get(value.name, value.name), fields)
        return upgraded[value]

    return upgrade(model)


class _Required(dict[str, Any]):
    """A record's fields, which say what is missing when one of them is."""

    def __init__(self, name: str, fields: Fields) -> None:
        super().__init__(fields)
        self.name = name

    def __missing__(self, field: str) -> Any:
        raise ValueError(f"{self.name} lacks the field {field!r}")


def _record(name: str, /, **fields: Any) -> Record:
    return Record(name, fields)


def _pick(old: Fields, *names: str) -> Fields:
    return {name: old[name] for name in names}


def _estimator(name: str, make_state: Callable[[Fields], Record | None]) -> Callable[..., Record]:
    """Version 1 kept an estimator's parameters and its fitted attributes side by side."""

    def convert(old: Fields) -> Record:
        parameters = {key: old[key] for key in old if "_" not in (key[0], key[-1])}
        state = make_state(old) if len(parameters) < len(old) else None
        if name.startswith("Paper"):
            parameters = {"n_jobs": None, "progress": True}
        return _record(name, **parameters, state=state)

    return convert


def _text_space(old: Fields) -> Record:
    options = "order", "unit", "lowercase", "fold", "keep_numbers", "keep_underdots", "tokenizer"
    words = Record("shingle_rules", _pick(old["words"].fields, *options))
    return Record("text_space", {**old, "words": words})


def _kernel_fit(old: Fields) -> Record:
    return _record(
        "kernel_fit",
        labelled=old["_labelled"],
        space=old["_space"],
        rules=old["_rules"],
        coding=(
            _record("category_coding", classes=old["classes_"])
            if "classes_" in old
            else _record("number_coding", shape=old["_label_shape"], has_place=old["_has_place"])
        ),
        search=_record(
            "bandwidth_search", steps_per_doubling=3, most_rounds=6, least_gain=1e-9, tie=1e-12
        ),
    )


def _document_fields(old: Fields, tested_rows: np.ndarray) -> Fields:
    """What the four estimators that keep their documents have in common."""
    # Version 1 did not keep the groups.
    kept = {"ids": old["_ids"], "texts": old["_texts"], "groups": None}
    if "_ranges" in old:
        documents = _record("dated_documents", **kept, ranges=old["_ranges"])
        truth = {"ranges": old["_ranges"][tested_rows]}
    else:
        classes, codes = old["classes_"], old["_codes"]
        documents = _record("labelled_documents", **kept, classes=classes, codes=codes)
        truth = {"labels": classes[codes[tested_rows]]}
    cv, group_cv = (
        each and _record(each.name, **each.fields, **truth, rows=tested_rows)
        for each in (old["cv_"], old["group_cv_"])
    )
    words = _record(
        "shingle_rules",
        **{"order": 1, "unit": "word", "lowercase": True, "fold": "latin"},
        **{"keep_numbers": False, "keep_underdots": False, "tokenizer": None},
    )
    passages = _record("passage_rules", words=words, most_passages=8)
    return {"documents": documents, "cv": cv, "group_cv": group_cv, "passages": passages}


def _paper_attributor_fit(old: Fields) -> Record:
    common = _document_fields(old, np.arange(len(old["_texts"])))
    return _record("paper_attributor_fit", **common, estimator=old["estimator_"])


def _paper_dater_fit(old: Fields) -> Record:
    common, ranges = _document_fields(old, np.arange(len(old["_texts"]))), old["_ranges"]
    margin, cv = 1 + np.ptp(ranges) / 4, old["cv_"].fields
    return _record(
        "paper_dater_fit",
        **common,
        estimator=old["estimator_"],
        # A normal distribution of width s(i), with no ends.
        error_law=_record(
            "error_law",
            **{"factor": 1.0, "least_spread": 0.1, "degrees_of_freedom": np.inf},
            **{"earliest": -np.inf, "latest": np.inf},
        ),
        grid=np.arange(round(ranges.min() - margin), round(ranges.max() + margin) + 1),
        held_out_spreads=(cv["upper"] - cv["lower"]) / (2 * NormalDist().inv_cdf(0.95)),
    )


def _wording(old: Fields) -> Record:
    parts = zip(old["rules"], old["vocabularies"], old["unseen_weights"].tolist(), strict=True)
    words, pairs, characters = (
        _record("shingle_kind", rules=rules, vocabulary=vocabulary, unseen_weight=weight)
        for rules, vocabulary, weight in parts
    )
    kinds = {"words": words, "word_pairs": pairs, "characters": characters}
    return _record("wording", **kinds, weights=old["weights"])


def _ridges(archive: Fields) -> dict[str, Record]:
    ridges = {"wording": _record("wording_ridge", dual=archive["dual"])}
    if archive["style"] is not None:
        style = archive["style"].fields
        frequencies, surface = (
            _record("standardized_ridge", mean=mean, scale=scale, coefficients=each, clip=4)
            for mean, scale, each in zip(
                style["means"], style["scales"], style["coefficients"], strict=True
            )
        )
        ridges["common words"] = _record(
            "common_word_ridge", ranks=style["places"], ridge=frequencies
        )
        ridges["surface"] = _record("surface_ridge", ridge=surface)
    if len(archive["core"]) < len(archive["copies"]):
        ridges["local"] = _record("local_ridge", strength=0.4)
    return ridges


def _familiarity() -> list[Record]:
    return [
        *(_record("neighbor_similarity", rank=rank, floor=0.01) for rank in (1, 5, 25)),
        _record("copy_likeness"),
        _record("ridge_mass", source="wording"),
        _record("text_length"),
    ]


def _ensemble(old: Fields, features: Record) -> Record:
    archive, pool = old["_archive"].fields, old["_pool"].fields
    mean, deviation, least, most = pool["context_summary"]
    context = {"mean": mean, "spread": 3 * deviation, "least": least, "most": most}
    return _record(
        "ensemble",
        corpus=_record(
            "indexed_corpus",
            **_pick(archive, "comparer", "targets", "vagueness", "totals", "copies"),
            **_pick(archive, "least_known", "least_share"),
            sample=archive["core"],
        ),
        sources=[*_ridges(archive).values(), _record("neighbor_vote", power=4)],
        features=features,
        network=_record(
            "pooling_network",
            members=pool["networks"],
            context=Record("context_scaling", context),
        ),
        phrases=_record("phrase_rules", shrinkage=4, most_words=6, widest_gap=8, least_pull=0.3),
        compiled={"neighbors": 64, "hidden units": 12, "sampled": 64_000, "opening words": 200},
    )


def _dater_fit(old: Fields) -> Record:
    archive, blurs = old["_archive"].fields, (0.008, 0.03, 0.12, 0.5)
    features = _record(
        "date_features",
        timeline=old["_timeline"],
        cell_features=[
            *(
                _record("blurred_curve", source=source, blur=blur, unit=0.3)
                for source in [*_ridges(archive), "vote"]
                for blur in blurs
            ),
            *(_record("share_of_peak", source="wording", blur=blur, gain=3) for blur in blurs),
            _record("prior_detail", blur=0.008, floor=0.05),
            _record("background_density"),
            _record("distance_from_mean", source="wording"),
        ],
        context_features=[
            *_familiarity(),
            _record("concentration", source="vote", floor=0.01),
            _record("scatter", source="vote", floor=0.01),
            *(_record("peak_height", source="wording", blur=blur) for blur in (0.008, 0.03)),
        ],
    )
    return _record(
        "dater_fit",
        **_document_fields(old, archive["core"]),
        clauses=_dating_clauses(old["_clause"]),
        timeline=old["_timeline"],
        ensemble=_ensemble(old, features),
        calibration=old["_calibration"],
        held_out=old["_held_out"],
    )


def _dating_clauses(clause: str | None) -> Record:
    if clause != "auto":
        return _record("dating_clauses", pattern=clause, stems={}, tokens=None)
    pattern = (
        r"\b(?=[adeilmnoqsty])(?:anno|ann[iu]s?\s+(?:ab|domini|dominic\w+|regni|imperii)"
        r"|indi[ct]+ion\w*|incarna[ct]ion[ei]s?|mill?esim[oa]|\w{2,7}[cg]entesim[oa]"
        r"|in\s+the\s+(?:[\w-]+\s+){0,2}year|year\s+of\s+(?:our\s+lord|grace|the\s+reign)"
        r"|l['’]an|en\s+lan|im\s+jahre?|nach\s+(?:[ck]h?ristu?[ies]+|gott?es)\s+geburt\w*"
        r")\b(?:\W{1,8}\w+){0,10}"
    )
    openings = " ann", " ind", " inc", " mil", " in ", " yea", " l a", " en ", " im ", " nac"
    stems = dict.fromkeys(openings, (2, 2)) | {"esim": (9, 14)}
    return _record("dating_clauses", pattern=pattern, stems=stems, tokens=None)


def _attributor_fit(old: Fields) -> Record:
    archive = old["_archive"].fields
    ridges = list(_ridges(archive))
    cell_features = [
        *(_record("excess", source=source, gain=4) for source in ridges),
        *(_record("relative_excess", source=source, gain=2, floor=0.002) for source in ridges),
        _record("log_vote", source="vote", floor=0.01),
        _record("vote_share", source="vote", gain=3),
        _record("log_prior", floor=0.002),
    ]
    if old["_ranks"] is not None:
        cell_features += [_record("rank_agreement", source=source, gain=6) for source in ridges]
        cell_features += [_record("rank_power", power=power, gain=3) for power in (1, 2)]
    features = _record(
        "label_features",
        shares=(archive["totals"] / archive["totals"].sum()).astype(np.float32),
        ranks=old["_ranks"],
        cell_features=cell_features,
        context_features=_familiarity(),
    )
    return _record(
        "attributor_fit",
        **_document_fields(old, archive["core"]),
        ensemble=_ensemble(old, features),
        least_support=old["_least_support"],
    )


_CONVERSIONS: dict[str, Callable[[Fields], Record]] = {
    "MinHasher": _estimator("MinHasher", lambda _: None),
    "Shingler": _estimator(
        "Shingler",
        lambda old: _record("shingler_fit", rules=old["_rules"], vocabulary=old["_vocabulary"]),
    ),
    "NeighborIndex": _estimator("NeighborIndex", lambda old: old["_store"]),
    "KernelRegressor": _estimator("KernelRegressor", _kernel_fit),
    "KernelClassifier": _estimator("KernelClassifier", _kernel_fit),
    "PaperDater": _estimator("PaperDater", _paper_dater_fit),
    "PaperAttributor": _estimator("PaperAttributor", _paper_attributor_fit),
    "Dater": _estimator("Dater", _dater_fit),
    "Attributor": _estimator("Attributor", _attributor_fit),
    "DocumentIds": lambda old: Record("document_ids", _pick(old, "values", "next_number")),
    "TextSpace": _text_space,
    "MatrixSpace": lambda old: _record("matrix_space", **old, column_names=None),
    "Wording": _wording,
    "Timeline": lambda old: _record(
        "timeline", **old, blur=0.12, even_share=0.2, gap_blur=0.5, gap_weight=0.01
    ),
    "Calibration": lambda old: _record(
        "calibration", **old, shapes=np.array([0.5, 0.75, 1, 1.5, 2.5, 5]), n_steps=512, floor=1e-6
    ),
}

_RENAMED = {
    "ShingleRules": "shingle_rules",
    "ShingleCounts": "shingle_counts",
    "Vocabulary": "vocabulary",
    "Measure": "measure",
    "InvertedIndex": "inverted_index",
    "Bands": "lsh_bands",
    "LshSettings": "lsh_settings",
    "SearchPlan": "search_plan",
    "Approximation": "approximation",
    "Snapshot": "index_snapshot",
    "Store": "index_store",
    "VectorSpace": "vector_space",
    "Numbers": "numbers",
    "Categories": "categories",
    "SmoothingRule": "smoothing_rule",
    "SparseRows": "sparse_rows",
    "Encoded": "encoded_texts",
    "Comparer": "comparer",
    "DateValidation": "date_validation",
    "LabelValidation": "label_validation",
}
