"""Model files. docs/model-files.md describes the format and how to change it."""

from .saving import load, save
from .schema import Stored

__all__ = ["Stored", "load", "save"]
