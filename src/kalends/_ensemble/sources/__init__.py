"""The sources of evidence. Each turns a text into a curve over the cells.

To add one, write its class in a module of this package and name it in the list below. Its features
follow from its `form`.
"""

from .base import Form, Query, Removal, Sample, Source, Texts
from .prevalence import Prevalence
from .ridges import CovariateRidge, LinkRidge, LocalRidge, NameRidge, WordingRidge
from .votes import BroadVote, NeighborVote

__all__ = [
    "SOURCES",
    "Form",
    "LocalRidge",
    "NeighborVote",
    "Query",
    "Removal",
    "Sample",
    "Source",
    "Texts",
    "WordingRidge",
]

SOURCES: list[type[Source]] = [
    BroadVote,
    CovariateRidge,
    WordingRidge,
    NameRidge,
    LinkRidge,
    LocalRidge,
    NeighborVote,
    Prevalence,
]
