"""Model files: one mechanism for every class that can be saved."""

from .storable import Fields, Storable, load

__all__ = ["Fields", "Storable", "load"]
