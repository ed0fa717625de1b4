import errno
import math
import mmap
import os
import signal
import subprocess
import sys
import weakref

import numpy as np
import pytest
import reference
import safetensors.numpy
import xxhash
from numpy.testing import assert_array_equal

import kalends
from kalends import MinHasher, NeighborIndex, Shingler
from kalends._storage import container

TEXTS = reference.office_texts(1, 300)


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "model.kalends"
    NeighborIndex("cosine", method="lsh", idf=True, g="log", num_perm=16).fit(TEXTS).save(path)
    return path


@pytest.mark.parametrize("metric", reference.METRICS)
@pytest.mark.parametrize("method", ["exact", "lsh"])
def test_an_index_comes_back_whole(metric, method, tmp_path):
    ids = [f"χάρτης {number}" for number in range(len(TEXTS))]
    index = NeighborIndex(metric, method=method, recall=0.8, fold=True).fit(TEXTS, ids=ids)
    index.save(tmp_path / "model")
    loaded = kalends.load(tmp_path / "model")
    assert (loaded.get_params(), loaded.recall_) == (index.get_params(), index.recall_)
    for ours, theirs in zip(index.kneighbors(TEXTS), loaded.kneighbors(TEXTS), strict=True):
        assert_array_equal(ours, theirs)
    columns = loaded._fitted.snapshot.rows.columns
    assert not columns.flags.writeable
    assert columns.ctypes.data % 64 == 0


def test_transformers_come_back(tmp_path):
    for model in (Shingler(3, "char").fit(TEXTS), MinHasher(seed=7)):
        model.save(tmp_path / "model")
        assert (
            kalends.load(tmp_path / "model").transform(TEXTS) != model.transform(TEXTS)
        ).sum() == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows replaces no file that is mapped")
def test_a_loaded_model_can_be_saved_over_its_own_file(saved):
    index = kalends.load(saved)
    before = index.kneighbors(TEXTS)
    Shingler().save(saved)
    index.save(saved)
    assert_array_equal(index.kneighbors(TEXTS), before)
    assert_array_equal(kalends.load(saved).kneighbors(TEXTS), before)


@pytest.fixture
def as_on_windows(monkeypatch):
    """No file can be replaced while a model file is mapped."""
    if sys.platform == "win32":
        return
    mapped, map_file, replace = weakref.WeakSet(), mmap.mmap, os.replace

    def map_and_note(*arguments, **options):
        mapped.add(found := map_file(*arguments, **options))
        return found

    def replace_unless_mapped(*paths):
        if mapped:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(mmap, "mmap", map_and_note)
    monkeypatch.setattr(os, "replace", replace_unless_mapped)


def test_on_windows_saving_over_a_loaded_model_is_refused_and_loses_nothing(saved, as_on_windows):
    before, index = saved.read_bytes(), kalends.load(saved)
    with pytest.raises(PermissionError, match=r"model\.kalends.*unchanged.*loaded from it"):
        index.add(["nova verba"]).save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
    assert index.kneighbors(["nova verba"], 1)[1].tolist() == [[len(TEXTS)]]
    del index
    Shingler().save(saved)
    assert isinstance(kalends.load(saved), Shingler)


def test_functions_are_asked_for_by_name(tmp_path):
    functions = {"g": math.sqrt, "tokenizer": str.split}
    index, path = NeighborIndex("cosine", **functions).fit(TEXTS), tmp_path / "model"
    index.save(path)
    with pytest.raises(TypeError, match=r"load\(path, g=\.\.\.\)"):
        kalends.load(path, tokenizer=str.split)
    with pytest.raises(TypeError, match="no function of yours named 'kernel'"):
        kalends.load(path, kernel=abs, **functions)
    assert_array_equal(kalends.load(path, **functions).kneighbors(TEXTS), index.kneighbors(TEXTS))


def test_safetensors_reads_the_file(saved):
    tensors = safetensors.numpy.load_file(saved)
    assert_array_equal(tensors["columns"], kalends.load(saved)._fitted.snapshot.rows.columns)


def flip(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at:][1:]


@pytest.mark.parametrize(
    ("damage", "error"),
    [
        (lambda content: b"id,text\n" * 99, kalends.ForeignFileError),
        (lambda content: safetensors.numpy.save({"a": np.ones(3)}), kalends.ForeignFileError),
        (lambda content: b"", kalends.TruncatedFileError),
        (lambda content: content[:20], kalends.TruncatedFileError),
        (lambda content: content[:200], kalends.TruncatedFileError),
        (lambda content: content[:-1], kalends.TruncatedFileError),
        (lambda content: content + b"\0", kalends.CorruptedFileError),
        (lambda content: flip(content, 300), kalends.CorruptedFileError),
        (lambda content: flip(content, -500), kalends.CorruptedFileError),
        (
            lambda content: content.replace(b'"version":"3"', b'"version":"9"'),
            kalends.NewerFileError,
        ),
    ],
)
def test_each_damage_has_its_error(saved, damage, error):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(error, match=saved.name):
        kalends.load(saved)


def test_forged_arrays_are_refused_or_harmless(saved, tmp_path):
    """The checksum is right here, so only the invariants stand between the file and the C."""
    _, description, arrays = container.read(saved)
    arrays = {name: array for name, array in arrays.items() if "padding" not in name}
    del arrays["checksum"]
    rng, refused = np.random.default_rng(0), 0
    for number, (name, array) in enumerate([*arrays.items()] * 12):
        forged, path = array.copy(), tmp_path / f"forged-{number}"
        forged.ravel().view(np.uint8)[rng.integers(array.nbytes, size=3)] = rng.choice(
            [0, 1, 127, 255]
        )
        container.write(path, description, {**arrays, name: forged[: rng.choice([-1, None, None])]})
        try:
            with np.errstate(all="ignore"):
                index = kalends.load(path)
                index.kneighbors(TEXTS[:20]), index.distances(TEXTS[:3])
        except ValueError:
            refused += 1
    assert refused > 4 * len(arrays)


def test_a_field_of_the_wrong_type_is_refused(saved, tmp_path):
    _, description, arrays = container.read(saved)
    description["object"][1]["state"]["object"][1]["n_jobs"] = "two"
    kept = {name: a for name, a in arrays.items() if "padding" not in name and name != "checksum"}
    container.write(tmp_path / "forged", description, kept)
    with pytest.raises(kalends.CorruptedFileError, match=r"index_store\.n_jobs cannot be this str"):
        kalends.load(tmp_path / "forged")


def test_state_cannot_stand_in_for_a_check(saved):
    content = saved.read_bytes().replace(b'\\"n_columns\\"', b'\\"n_changed\\"')[:-8]
    saved.write_bytes(content + xxhash.xxh3_64_digest(content))
    with pytest.raises(kalends.CorruptedFileError, match=r"lacks the field 'n_columns'"):
        kalends.load(saved)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and signals")
@pytest.mark.parametrize("killed", [False, True], ids=["full disk", "killed"])
def test_an_interrupted_save_leaves_the_old_file(saved, killed):
    before = saved.read_bytes()
    script = f"""if True:
        import kalends, os, resource, signal
        model = kalends.load({str(saved)!r})
        if {killed}:
            signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
        resource.setrlimit(resource.RLIMIT_FSIZE, ({len(before) // 2},) * 2)
        model.set_params(n_neighbors=3).save({str(saved)!r})"""
    result = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True)
    assert result.returncode == (-signal.SIGKILL if killed else 1)
    assert saved.read_bytes() == before
    if not killed:
        assert "File too large" in result.stderr
        assert list(saved.parent.iterdir()) == [saved]
