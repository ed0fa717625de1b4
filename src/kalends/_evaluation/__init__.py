"""How well an estimator does on documents that it has not seen."""

from .results import CategoryEvaluation, Evaluation, JointEvaluation, NumberEvaluation
from .run import evaluate

__all__ = ["CategoryEvaluation", "Evaluation", "JointEvaluation", "NumberEvaluation", "evaluate"]
