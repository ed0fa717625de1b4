"""How the texts in question differ from the known documents."""

from dataclasses import dataclass

from .._storage import Stored


@dataclass(frozen=True)
class Shift(Stored, stored_as="shift"):
    """One way in which the texts in question, taken together, differ from the known documents.

    Attributes
    ----------
    subject : str
        "wording" if they are less like the known documents than those are like each other;
        "earlier" or "later" if they seem to lie outside their period; or else a covariate's name.
    description : str
        What was found, and what follows from it, in full sentences.
    """

    subject: str
    description: str

    def __str__(self) -> str:
        return self.description
