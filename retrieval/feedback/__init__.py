"""The ways to rank again from marks. A new one is a module here and a line in `FEEDBACK`."""

from dataclasses import dataclass

from retrieval.feedback.base import Feedback, from_marks, no_feedback
from retrieval.feedback.ellipsoid import Ellipsoid
from retrieval.feedback.fuzzy import Choquet, feature_weights
from retrieval.feedback.kernel_ridge import kernel_ridge
from retrieval.feedback.rocchio import Rocchio


@dataclass(frozen=True)
class FeedbackMethod:
    title: str
    """What staff read."""
    score: Feedback
    graded: bool = False
    """Whether staff are offered half grades. Every method accepts them."""


FEEDBACK: dict[str, FeedbackMethod] = {
    "default": FeedbackMethod("Learn from my marks (recommended)", from_marks(kernel_ridge)),
    "ellipsoid": FeedbackMethod("Find more like the closer ones", from_marks(Ellipsoid())),
    "rocchio": FeedbackMethod("Move towards closer, away from wrong", from_marks(Rocchio())),
    "choquet": FeedbackMethod("Weigh what matters, forgive a few differences", from_marks(Choquet()), graded=True),
    "feature-weights": FeedbackMethod("Weigh what matters", from_marks(feature_weights), graded=True),
    "none": FeedbackMethod("Keep the first order", no_feedback),
}
