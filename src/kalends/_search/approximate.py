"""Whether and how an index uses LSH."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

from .._base.arguments import MAX_HASHES, check_choice, check_count
from .._base.arrays import Array
from .._storage import Stored
from .exact import ExactSearch
from .lsh import Bands
from .queries import Queries
from .tuning import EXACT, SearchPlan, Tuner, choose_most_holders, exact_cost

DEFAULT_HASHES = 64
# Below this, exact search has always been the quicker.
AUTO_LEAST_DOCUMENTS = 100_000
# Costs are only estimated, so "auto" takes LSH only if it is clearly quicker.
AUTO_LEAST_SPEEDUP = 1.5


@dataclass(frozen=True)
class LshSettings(Stored, stored_as="lsh_settings"):
    method: str
    recall: float | None
    n_neighbors: int
    n_bands: int
    band_rows: int
    n_candidates: int | None
    seed: int

    @classmethod
    def of(cls, index: Any) -> Self:
        check_choice("method", index.method, ("auto", "exact", "lsh"))
        recall, n_candidates = index.recall, index.candidates
        if recall is not None and not (isinstance(recall, Real) and 0 < float(recall) <= 1):
            raise ValueError(f"recall must be above 0 and at most 1, or None; got {recall!r}.")
        if recall is None and n_candidates is None:
            raise ValueError("Give the recall that you want, or a number of candidates.")
        n_bands, band_rows = _band_shape(index.num_perm, index.bands, index.rows)
        return cls(
            method=index.method,
            recall=None if recall is None else float(recall),
            n_neighbors=check_count("n_neighbors", index.n_neighbors),
            n_bands=n_bands,
            band_rows=band_rows,
            n_candidates=None if n_candidates is None else check_count("candidates", n_candidates),
            seed=check_count("seed", index.seed, 2**32 - 1, least=0),
        )

    def worth_trying(self, n_documents: int) -> bool:
        large = n_documents >= AUTO_LEAST_DOCUMENTS and self.recall != 1
        return self.method == "lsh" or (self.method == "auto" and large)


def _band_shape(num_perm: Any, bands: Any, rows: Any) -> tuple[int, int]:
    num_perm, bands, rows = (
        None if value is None else check_count(name, value, MAX_HASHES)
        for name, value in {"num_perm": num_perm, "bands": bands, "rows": rows}.items()
    )
    rows = rows or (num_perm // bands if num_perm and bands else 1) or 1
    bands = bands or (num_perm or DEFAULT_HASHES) // rows or 1
    if num_perm not in (None, bands * rows):
        raise ValueError(f"num_perm is {num_perm}, which is not {bands} bands x {rows} rows.")
    check_count("bands x rows", bands * rows, MAX_HASHES)
    return bands, rows


@dataclass(frozen=True)
class Approximation(Stored, stored_as="approximation"):
    settings: LshSettings
    bands: Bands
    exact_cost: float
    plans: dict[int, SearchPlan]  # by number of neighbours, each made when first needed

    @classmethod
    def build(
        cls,
        settings: LshSettings,
        exact: ExactSearch,
        documents: Queries,
        frequencies: Array,
        common: int,
    ) -> Self | None:
        """Bands tuned for the usual number of neighbours, or None if "auto" gains nothing."""
        shape = settings.n_bands, settings.band_rows
        most_holders = choose_most_holders(exact, documents, frequencies, settings.seed)
        bands = Bands.build(
            documents.rows,
            frequencies,
            most_holders,
            shape,
            settings.seed,
            exact.n_jobs,
            exact.progress,
        )
        built = cls(settings, bands, exact_cost(frequencies, len(documents), common), {})
        plan = built.plan(settings.n_neighbors, exact, documents)
        return None if plan is EXACT and settings.method == "auto" else built

    def plan(self, n_neighbors: int, exact: ExactSearch, documents: Queries) -> SearchPlan:
        if n_neighbors not in self.plans:
            settings = self.settings
            tuner = Tuner(self.bands, exact, documents, self.exact_cost, settings.seed)
            plan = tuner.plan(n_neighbors, settings.recall, settings.n_candidates)
            slow = settings.method == "auto" and plan.speedup < AUTO_LEAST_SPEEDUP
            self.plans[n_neighbors] = EXACT if slow else plan
        return self.plans[n_neighbors]
