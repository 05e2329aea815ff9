"""How `surface` scores a shortlist for each question, before and after marks."""

import numpy as np

from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence
from retrieval.neighbours import AMONG_DESIGNS, AMONG_TWINS
from retrieval.space import COSINE

EXACT_PULL = 0.3
"""What closer marks count for beside the photo, when only one product can be right."""
DESIGN_ANCHOR = 0.15
"""What the photo's own ranking still counts for, once marks describe a family of designs."""


def score(question: str, evidence: Evidence, feedback: str, vectors: np.ndarray, handicaps: np.ndarray) -> np.ndarray:
    """Return (n,) scores for (n, d) unit vectors, higher for better."""
    learn = FEEDBACK[feedback].score
    if len(evidence.grades) and feedback not in ("default", "none"):
        return learn(evidence, vectors, COSINE)
    unmarked = _unmarked(question, evidence.query, vectors, handicaps)
    # The answer resembles the wrong results that outranked it, so moving away from them would lose it.
    if feedback == "none" or not (closer := evidence.grades > 0).any():
        return unmarked
    if question == "exact":
        liked = Evidence(evidence.query, evidence.marked[closer], evidence.grades[closer], evidence.rounds[closer])
        return unmarked + EXACT_PULL * learn(liked, vectors, COSINE)
    if question == "design":
        return AMONG_DESIGNS.share(vectors, learn(evidence, vectors, COSINE) + DESIGN_ANCHOR * unmarked)
    return learn(evidence, vectors, COSINE)


def _unmarked(question: str, query: np.ndarray, vectors: np.ndarray, handicaps: np.ndarray) -> np.ndarray:
    cosines = vectors @ query
    if question == "design":
        return AMONG_DESIGNS.lift(query, vectors, cosines)
    if question != "exact":
        return cosines
    scores = AMONG_TWINS.lift(query, vectors, cosines) - handicaps
    # Twins only order the runners-up: first place goes by direct likeness.
    if (first := (cosines - handicaps).argmax()) != scores.argmax():
        scores[first] = scores.max() + 1e-4
    return scores
