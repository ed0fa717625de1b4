import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from models.write import GROUPS, LABELS, POINTS, TRAINING, YEARS, answer, models, schema
from sklearn.base import clone

import kalends
from kalends._storage import container

FOLDER = Path(__file__).parents[1] / "models"
CURRENT = FOLDER / f"version-{container.VERSIONS['version']}"
# These estimators' method has changed, so their earlier files are fitted again on loading.
REFITTED = sorted(
    path
    for name in ("dater", "attributor", "locator")
    for path in FOLDER.glob(f"version-[12]/{name}*.kalends")
)
FILES = sorted(set(FOLDER.glob("version-*/*.kalends")).difference(REFITTED))
EACH_FILE = pytest.mark.parametrize(
    "path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}"
)


def assert_answers_as_saved(model, path):
    saved = json.loads(path.with_suffix(".json").read_text())
    found = answer(model, saved["call"], saved["given"])
    if np.asarray(found).dtype.kind == "f":
        np.testing.assert_allclose(found, saved["answer"], rtol=1e-4, atol=1e-6)
    else:
        assert found == saved["answer"]


@EACH_FILE
def test_a_released_file_opens_and_answers_as_it_did(path, tmp_path):
    model = kalends.load(path)
    assert_answers_as_saved(model, path)
    model.save(tmp_path / "again")
    assert_answers_as_saved(kalends.load(tmp_path / "again"), path)


def arguments_of_fit(path):
    """What the release that saved a file was given, besides the texts."""
    ids, known = [f"no. {number}" for number in range(24)], {"side": LABELS, "size": YEARS % 7}
    undated = [f"{text} quod" for text in TRAINING]
    ranges = np.column_stack([YEARS, YEARS + np.arange(24) % 4]).astype(float)
    ranges[3, 0] = np.nan
    return {
        "dater": (YEARS, GROUPS),
        "dater-lsh-local-ridge": (YEARS, None, ids),
        "dater-covariates-undated-days": (
            *(np.datetime64("2020-01-01") + YEARS.astype("m8[D]"), None, None, known, undated),
        ),
        "dater-all-arguments": (ranges, GROUPS, ids, known, undated),
        "dater-quantity": (YEARS / 20,),
        "attributor": (LABELS,),
        "attributor-local-ridge": (np.arange(24) % 3,),
        "attributor-all-arguments": (LABELS, GROUPS, ids),
        "locator": (POINTS, GROUPS),
        "locator-all-arguments": (POINTS, GROUPS, ids),
    }[path.stem]


@pytest.mark.parametrize("path", REFITTED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_file_of_an_earlier_method_is_fitted_again_once(path, tmp_path):
    with pytest.warns(kalends.RefittedWarning) as caught:
        model = kalends.load(path)
    assert len(caught) == 1
    documents, saved = model.documents_, json.loads(path.with_suffix(".json").read_text())
    assert documents.texts == TRAINING
    if path.parent.name == "version-1":
        named = path.stem in ("dater-local-ridge", "attributor-local-ridge")
        assert (documents.ids[1] == "no. 1") == named
        is_dater = isinstance(model, kalends.Dater)
        arguments = documents.ranges if is_dater else documents.labels, None, documents.ids
    else:
        arguments = arguments_of_fit(path)
    fresh = clone(model).fit(TRAINING, *arguments)
    model.save(tmp_path / "again")
    for other in model, kalends.load(tmp_path / "again"):
        found, expected = (each.estimate(saved["given"]) for each in (other, fresh))
        np.testing.assert_array_equal(found.probabilities, expected.probabilities)
        np.testing.assert_array_equal(found.parallels, expected.parallels)
        assert (other.group_cv_ is None) == (fresh.group_cv_ is None)
    if saved["call"] == "predict_interval":
        lower, upper = np.transpose(saved["answer"])
        assert ((lower < found.estimate) & (found.estimate < upper)).all()
    elif saved["call"] == "predict_proba":
        assert (found.probabilities.argmax(1) == np.argmax(saved["answer"], 1)).all()


def test_an_upgrade_keeps_the_parameters():
    with pytest.warns(kalends.RefittedWarning):
        dater, measurer, attributor = (
            kalends.load(FOLDER / "version-2" / f"{name}.kalends")
            for name in ("dater-all-arguments", "dater-quantity", "attributor-all-arguments")
        )
    assert (dater.dating_clause, dater.covariate_names_) == ("dedi", ["side", "size"])
    assert (measurer.dating_clause, measurer.resolution) == (None, 0.01)
    assert attributor.ordered == ["west", "south", "east"]


@EACH_FILE
@pytest.mark.filterwarnings("ignore:The model also learnt from")
def test_a_released_file_can_be_reported_on(path, tmp_path):
    model = kalends.load(path)
    if isinstance(model, kalends.DateEstimator | kalends.LabelEstimator | kalends.PlaceEstimator):
        texts = model.documents_.texts
        kalends.write_report(tmp_path / "report.html", model, kalends.Corpus(["a"], texts[:1]))
        assert texts[0] in (tmp_path / "report.html").read_text("utf8")
        if (cv := model.cv_) is not None:
            assert cv.ids.tolist() == model.documents_.ids[cv.rows].tolist()


@pytest.mark.parametrize("path", sorted(CURRENT.glob("*.kalends")), ids=lambda path: path.stem)
def test_no_constant_in_the_code_changes_a_saved_models_answers(path, monkeypatch):
    kalends.load(path)
    for name, module in list(sys.modules.items()):
        if re.match(r"kalends\._(ensemble|dating|labels|places|kernel|contract|scoring)\.", name):
            for constant, value in vars(module).items():
                if re.fullmatch("(?!PLANE)_?[A-Z_]+", constant) and type(value) in (int, float):
                    monkeypatch.setattr(
                        module, constant, value // 2 if type(value) is int else value / 2
                    )
    monkeypatch.setattr("kalends._dates.stated.openings._NAMES_OF_YEARS", ["dei", "dedi"])
    assert_answers_as_saved(kalends.load(path), path)


@EACH_FILE
def test_a_file_that_lacks_any_field_is_refused_on_loading(path, tmp_path, monkeypatch):
    version, description, arrays = container.read(path)
    objects = {}

    def collect(value):
        if isinstance(value, dict) and "object" in value:
            objects.setdefault(*value["object"])
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                collect(item)

    collect(description)
    monkeypatch.setattr(container, "read", lambda _: (version, description, arrays))
    accepted = set()
    for fields in objects.values():
        whole = dict(fields)
        for name in whole:
            del fields[name]
            try:
                model = kalends.load(path)
            except kalends.CorruptedFileError:
                pass
            else:
                accepted.add(name)
                # An index without its documents is one that was saved before it was fitted.
                if model.__sklearn_is_fitted__():
                    assert_answers_as_saved(model, path)
            fields.clear()
            fields.update(whole)
    # Version 1 held some fields that nothing needs.
    assert version == 1 or not accepted


def test_the_current_version_has_a_file_of_each_kind():
    assert {path.stem for path in CURRENT.glob("*.kalends")} == {name for name, *_ in models()}


def test_the_stored_names_and_fields_are_those_of_the_current_version():
    recorded = json.loads((CURRENT / "schema.json").read_text())
    assert schema() == recorded, "see 'Changing the format' in docs/model-files.md"
