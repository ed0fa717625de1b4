"""Model files: one mechanism for every class that can be saved."""

from .storable import Storable, load

__all__ = ["Storable", "load"]
