"""The sources of evidence. Each turns a text into a curve over the cells.

To add one, write its class in a module of this package and name it in a list below. Its features
follow from its `form`.
"""

from .base import Form, Query, Removal, Sample, Source, Texts
from .prevalence import Prevalence
from .ridges import CovariateRidge, LinkRidge, LocalRidge, NameRidge, WordingRidge
from .style import CommonWordRidge, SurfaceRidge
from .votes import BroadVote, NeighborVote

__all__ = [
    "DATE_SOURCES",
    "LABEL_SOURCES",
    "Form",
    "NeighborVote",
    "Query",
    "Removal",
    "Sample",
    "Source",
    "Texts",
    "WordingRidge",
]

# `WordingRidge` overwrites the sample's similarities, so the sources that read them come before it.
DATE_SOURCES: list[type[Source]] = [
    BroadVote,
    CovariateRidge,
    WordingRidge,
    NameRidge,
    LinkRidge,
    LocalRidge,
    NeighborVote,
    Prevalence,
]
LABEL_SOURCES: list[type[Source]] = [
    WordingRidge,
    CommonWordRidge,
    SurfaceRidge,
    LocalRidge,
    NeighborVote,
]
