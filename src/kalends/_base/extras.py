"""Libraries that Kalends works without until a feature needs them."""

import importlib
from collections.abc import Mapping
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def import_extra(module: str, purpose: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise ImportError(f"{purpose} need {package}: run `pip install {package}`.") from None


def data_frame(columns: Mapping[str, Any]) -> "pd.DataFrame":
    return import_extra("pandas", "Data frames").DataFrame(columns)
