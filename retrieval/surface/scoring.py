"""How `surface` scores a shortlist for each question, before and after marks."""

import numpy as np

from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence
from retrieval.neighbours import AMONG_DESIGNS, AMONG_TWINS
from retrieval.space import COSINE

CREDITED = 100
COLOUR_CREDIT = 0.1
COLOUR_TOLERANCE = 0.03
EXACT_PULL = 0.3
"""What closer marks count for beside the photo, when only one product can be right."""
DESIGN_ANCHOR = 0.65
"""What the photo's own ranking still counts for, once marks describe a family of designs.

With less, one slip of the finger can lead away from a design that has a single other colourway.
"""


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


def colour_credit(palette: np.ndarray, palettes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return what the leading pictures gain where their palette is the photo's to a shade.

    The exact projection must allow for bad light, so it cannot use how rarely colours agree this well by chance.
    """
    leading, credit = np.argsort(-scores, kind="stable")[:CREDITED], np.zeros_like(scores)
    credit[leading] = COLOUR_CREDIT * np.exp((np.minimum(palettes[leading] @ palette, 1) - 1) / COLOUR_TOLERANCE)
    return credit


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
