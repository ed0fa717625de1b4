"""What an edition is to say of one document, whichever standard it follows."""

from dataclasses import dataclass
from importlib.metadata import version

from .._decisions.decision import ACCEPTED, Decision
from .._decisions.proposals import DOUBTFUL, Proposal

#: Who answers for a result, and for what.
Agent = tuple[str, str]

_KALENDS = (f"Kalends {version('kalends')}", "Estimates from the wording")


@dataclass(frozen=True)
class Result:
    value: str
    remark: str
    parallels: list[str]
    agents: list[Agent]
    #: TEI's high, medium or low.
    certainty: str
    probability: float | None = None


def estimated(proposal: Proposal) -> Result:
    remark = f"Estimated from the wording by {_KALENDS[0]}: {proposal.description}. Not reviewed."
    # An interval's level was measured on ordinary texts, and does not hold for a doubtful one.
    certainty = ("low", None) if proposal.doubts else ("medium", proposal.probability)
    return Result(proposal.value, remark, proposal.parallels, [_KALENDS], *certainty)


def decided(decision: Decision, value: str) -> Result:
    sentences = [
        f"{decision.decision.capitalize()} by {decision.by or 'the editor'}",
        decision.note,
        decision.estimate and f"Kalends estimated from the wording: {decision.estimate}",
    ]
    remark = " ".join(x if x[-1] in ".!?" else f"{x}." for x in filter(None, sentences))
    editor = (decision.by or "The editor", "Review of estimates")
    agents = [editor, _KALENDS] if decision.decision == ACCEPTED else [editor]
    parallels = list(filter(None, decision.parallels.split("; ")))
    is_doubtful = "?" in value or (decision.decision == ACCEPTED and DOUBTFUL in decision.estimate)
    return Result(value, remark, parallels, agents, "medium" if is_doubtful else "high")
