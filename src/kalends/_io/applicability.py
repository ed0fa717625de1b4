"""Keep track of which options apply to which source, when one set of options serves several."""

from dataclasses import dataclass, field


@dataclass
class Applicability:
    """The options that found the column or element that they name, and those that did not.

    With one source, an option that finds nothing is a mistake. With several, such as a table and a
    folder of XML, it may be meant for another one, so it is a mistake only if it applies to none.
    """

    several_sources: bool = False
    #: Sentences for the user, where passing over an option changes which documents are read.
    notes: list[str] = field(default_factory=list)
    _applied: set[str] = field(default_factory=set)
    _errors: dict[str, ValueError] = field(default_factory=dict)

    def applied(self, option: str) -> None:
        self._applied.add(option)

    def failed(self, option: str, error: ValueError) -> None:
        if not self.several_sources:
            raise error
        self._errors.setdefault(option, error)

    def check(self) -> None:
        """Raise the error of the first option that has applied to no source."""
        for option, error in self._errors.items():
            if option not in self._applied:
                raise error
