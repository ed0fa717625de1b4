"""MinHash signatures that equal datasketch's."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from .._base.arguments import MAX_HASHES, check_cells, check_choice, check_count
from .._base.arrays import Appender, Array
from .._base.parallel import run_ranges
from .._base.types import Texts
from .._native import core
from .counts import count_documents
from .permutations import affine_permutations
from .shingle_rules import Folding, ShingleRules, Tokenizer
from .text_estimator import TextEstimator

if TYPE_CHECKING:
    from datasketch import MinHash

SCHEME = "affine32"
EMPTY = 2**32 - 1
STEP_OPERATIONS = 1 << 25


def shingle_hash(shingle: bytes | str) -> int:
    """Kalends's 32-bit hash of a shingle, for datasketch's `hashfunc`.

    Parameters
    ----------
    shingle : bytes or str
        A shingle as `Shingler.shingles` gives it, or its UTF-8.
    """
    encoded = shingle.encode(errors="surrogatepass") if isinstance(shingle, str) else shingle
    return core.fingerprint(encoded) & 0xFFFFFFFF


@lru_cache(maxsize=16)
def _native_permutations(count: int, seed: int) -> core.Permutations:
    return core.Permutations(affine_permutations(count, seed))


class MinHasher(
    TransformerMixin, TextEstimator[None], stored_as="MinHasher", auto_wrap_output_keys=None
):
    """Sketch texts so that the share of equal values estimates their resemblance (Broder 1997).

    Signatures equal those of datasketch's ``affine32`` scheme under the same hash and seed.

    Parameters
    ----------
    num_perm : int
        Values in a signature.
    order : int
        Words or characters in a shingle.
    seed : int
        Chooses the permutations. Only signatures of one seed can be compared.
    hash : {"kalends", "sha1"}
        The hash of shingles: `shingle_hash`, or datasketch's slower default.
    unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`.
    """

    def __init__(
        self,
        num_perm: int = 128,
        order: int = 2,
        seed: int = 1,
        *,
        hash: str = "kalends",
        unit: str = "word",
        lowercase: bool = False,
        fold: Folding = False,
        keep_numbers: bool = False,
        keep_underdots: bool = False,
        tokenizer: Tokenizer | None = None,
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.num_perm = num_perm
        self.order = order
        self.seed = seed
        self.hash = hash
        self.unit = unit
        self.lowercase = lowercase
        self.fold = fold
        self.keep_numbers = keep_numbers
        self.keep_underdots = keep_underdots
        self.tokenizer = tokenizer
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, texts: Texts | None = None, y: object = None) -> Self:
        """Do nothing: there is nothing to learn."""
        return self

    def transform(self, texts: Texts) -> Array:
        """The uint32 signatures of `texts`, of shape (n, num_perm)."""
        rules, permutations = ShingleRules.of(self), _native_permutations(*self._scheme())
        n_texts = count_documents(texts)
        check_cells(n_texts, self.num_perm, "Sketch the texts in batches.")
        cutter, sha1 = rules.cutter, self.hash == "sha1"
        batches = rules.map_batches(
            lambda batch: cutter.sign(batch, permutations, sha1), texts, self.n_jobs, self.progress
        )
        values, appender = np.empty(0, np.uint32), Appender()
        for batch in batches:
            growth = n_texts / len(batch) if n_texts and not len(values) else 2
            values = appender.append("signatures", values, batch.ravel(), max(growth, 1))
        return values.reshape(-1, self.num_perm)

    def transform_hashes(self, hashes: ArrayLike, offsets: ArrayLike) -> Array:
        """Signatures from ready 32-bit hashes: set i is ``hashes[offsets[i]:offsets[i + 1]]``."""
        permutations = _native_permutations(*self._scheme())
        hashes, offsets = _as_uint32("hashes", hashes), np.ascontiguousarray(offsets)
        ordered = offsets.ndim == 1 and offsets.dtype.kind in "iu" and len(offsets) > 0
        if ordered:
            offsets = offsets.astype(np.int64, copy=False)
            ordered = bool((np.diff(offsets, prepend=0, append=len(hashes)) >= 0).all())
        if hashes.ndim != 1 or not ordered:
            raise ValueError("offsets must be whole numbers that rise within the list of hashes.")
        check_cells(len(offsets) - 1, self.num_perm, "Sketch the sets in batches.")
        out = np.empty((len(offsets) - 1, self.num_perm), np.uint32)

        def sign(start: int, stop: int) -> None:
            permutations.sign(hashes, offsets[start : stop + 1], out[start:stop])

        step = 1 + STEP_OPERATIONS * len(out) // (out.shape[1] * (len(hashes) + len(offsets)))
        run_ranges(sign, len(out), step, self.n_jobs, "Sketching" if self.progress else None)
        return out

    @staticmethod
    def has_shingles(signatures: ArrayLike) -> Array:
        """Whether each signature comes from a text with at least one shingle."""
        return (np.asarray(signatures) != EMPTY).any(axis=-1)

    def resemblance(self, signatures: ArrayLike, others: ArrayLike) -> Array:
        """Estimate resemblance, pair by pair with broadcasting. It is 0 without shingles."""
        equal = self._as_signatures(signatures) == self._as_signatures(others)
        return equal.mean(axis=-1) * self.has_shingles(signatures)

    @property
    def hashfunc(self) -> Callable[[bytes], int]:
        """The function that gives datasketch this hasher's shingle hashes."""
        from datasketch.hashfunc import sha1_hash32

        return sha1_hash32 if self.hash == "sha1" else shingle_hash

    def to_datasketch(self, signatures: ArrayLike) -> list["MinHash"]:
        """One `datasketch.MinHash` for each row of this hasher's `signatures`."""
        from datasketch import MinHash

        rows = np.atleast_2d(self._as_signatures(signatures))
        if not (filled := self.has_shingles(rows)).all():
            raise ValueError(
                f"Signature {filled.argmin()} has no shingles, and datasketch would take all such "
                "for duplicates. Convert signatures[hasher.has_shingles(signatures)]."
            )
        shared = {"seed": self.seed, "hashfunc": self.hashfunc, "scheme": SCHEME}
        permutations = affine_permutations(*self._scheme())
        return [MinHash(hashvalues=row, permutations=permutations, **shared) for row in rows]

    def from_datasketch(
        self, sketches: Iterable["MinHash"], *, lean_hashfunc: Callable[[bytes], int] | None = None
    ) -> Array:
        """The signatures of datasketch's `sketches`, refused unless made as this hasher would.

        A `LeanMinHash` forgets its hash function, so name that as `lean_hashfunc`.
        """
        permutations, hashfunc, rows = affine_permutations(*self._scheme()), self.hashfunc, []
        for number, sketch in enumerate(sketches):
            compared = {
                "scheme": (getattr(sketch, "scheme", None), SCHEME),
                "seed": (getattr(sketch, "seed", None), self.seed),
                "num_perm": (len(getattr(sketch, "hashvalues", ())), self.num_perm),
                "hash function": (getattr(sketch, "hashfunc", lean_hashfunc), hashfunc),
            }
            for name, (theirs, ours) in compared.items():
                if theirs != ours:
                    raise ValueError(
                        f"Sketch {number} has the {name} {theirs!r}, and this hasher {ours!r}."
                    )
            if not np.array_equal(getattr(sketch, "permutations", permutations), permutations):
                raise ValueError(f"Sketch {number} has permutations other than its seed's.")
            rows.append(sketch.hashvalues)
        return np.array(rows, np.uint32).reshape(-1, self.num_perm)

    def _scheme(self) -> tuple[int, int]:
        check_choice("hash", self.hash, ("kalends", "sha1"))
        count = check_count("num_perm", self.num_perm, MAX_HASHES)
        return count, check_count("seed", self.seed, 2**32 - 1, least=0)

    def _as_signatures(self, signatures: ArrayLike) -> Array:
        array = _as_uint32("signatures", signatures)
        if array.shape[-1:] != (self.num_perm,):
            raise ValueError(f"Expected signatures of {self.num_perm} values; got {array.shape}.")
        return array

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return True


def _as_uint32(name: str, values: Any) -> Array:
    array = np.ascontiguousarray(values)
    if array.dtype != np.uint32 and array.size:
        fits = array.dtype.kind in "iu" and array.min() >= 0 and array.max() <= EMPTY
        if not fits:
            raise ValueError(f"{name} must be whole numbers from 0 to 2**32 - 1.")
    return array.astype(np.uint32, copy=False)
