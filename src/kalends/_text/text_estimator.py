"""What every index, transformer and estimator has in common."""

from inspect import signature
from typing import Any, Generic, Self, TypeVar, get_args

from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from .._base.types import FilePath
from .._storage import Stored, save

State = TypeVar("State")


class TextEstimator(Stored, BaseEstimator, Generic[State]):
    """An estimator that consists of its parameters and one object with all that it has learnt.

    `fit` replaces that object in one step, so a fit that fails leaves the earlier one whole. A
    subclass names the object's class, as in ``TextEstimator[Store]``.
    """

    _state: State | None = None
    n_jobs: int | None
    progress: bool

    def save(self, path: FilePath) -> None:
        """Write this object to one file, which `kalends.load` opens.

        Parameters
        ----------
        path : str or path
            A file there is replaced only once the new one is safely on disk.
        """
        save(self, path)

    @property
    def _fitted(self) -> State:
        if self._state is None:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self._state

    def __sklearn_is_fitted__(self) -> bool:
        return self._state is not None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    @classmethod
    def _field_types(cls) -> dict[str, Any]:
        state = next(
            kind
            for parent in cls.__mro__
            for base in vars(parent).get("__orig_bases__", ())
            for kind in get_args(base)
        )
        # As in scikit-learn, parameters are checked when they are used, not when they are set.
        return dict.fromkeys(signature(cls).parameters, Any) | {"state": state | None}

    def _to_fields(self) -> dict[str, Any]:
        parameters = {name: getattr(self, name) for name in signature(type(self)).parameters}
        return parameters | {"state": self._state}

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        restored = cls(**{name: value for name, value in fields.items() if name != "state"})
        restored._state = fields["state"]
        return restored
