"""How `surface` scores a shortlist for each question, before and after marks."""

import numpy as np

from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence
from retrieval.feedback.kernel_ridge import kernel_ridge
from retrieval.neighbours import AMONG_DESIGNS, AMONG_TWINS
from retrieval.space import COSINE
from retrieval.surface.colour import tone
from retrieval.surface.model import CONFIRMED_HANDICAP

CREDITED = 100
COLOUR_CREDIT = 0.1
COLOUR_TOLERANCE = 0.03
TONE_CREDIT = 0.25
TONE_TOLERANCE = np.array([4, 1.5, 1.5], np.float32)
RECOGNISED = 0.92
EXACT_PULL = 0.3
"""What closer marks count for beside the photo, when only one product can be right."""
DESIGN_ANCHOR = 0.35
"""What the photo's own ranking still counts for, once marks describe a family of designs.

With less, one slip of the finger can lead away from a design that has a single other colourway.
"""


def score(question: str, evidence: Evidence, feedback: str, vectors: np.ndarray, handicaps: np.ndarray) -> np.ndarray:
    """Return (n,) scores for (n, d) unit vectors, higher for better."""
    learn = FEEDBACK[feedback].score
    if len(evidence.grades) and feedback not in ("default", "none"):
        return learn(evidence, vectors, COSINE)
    unmarked = _unmarked(question, evidence.query, vectors, handicaps)
    if feedback == "none" or not len(evidence.grades):
        return unmarked
    if question == "design":
        family = kernel_ridge(evidence, vectors, COSINE, sharpness=3, wrong=-0.4)
        return AMONG_DESIGNS.share(vectors, family + DESIGN_ANCHOR * unmarked)
    # The answer resembles the wrong results that outranked it, so moving away from them would lose it.
    if not (closer := evidence.grades > 0).any():
        return unmarked
    if question == "exact":
        liked = Evidence(evidence.query, evidence.marked[closer], evidence.grades[closer], evidence.rounds[closer])
        return unmarked + EXACT_PULL * learn(liked, vectors, COSINE)
    return learn(evidence, vectors, COSINE)


def colour_credit(palette: np.ndarray, studio: float, palettes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return what the leading pictures gain where their palette and mean colour are the photo's to a shade.

    The exact projection must allow for bad light, so it cannot use how rarely colours agree this well by chance.
    `studio` says, from 0 to 1, how far this photo's light can be trusted.
    """
    leading, credit = np.argsort(-scores, kind="stable")[:CREDITED], np.zeros_like(scores)
    overlap = np.exp((np.minimum(palettes[leading] @ palette, 1) - 1) / COLOUR_TOLERANCE)
    same_tone = np.exp(-np.linalg.norm((tone(palettes[leading]) - tone(palette)) / TONE_TOLERANCE, axis=1))
    credit[leading] = studio * overlap * (COLOUR_CREDIT + TONE_CREDIT * same_tone)
    return credit


def recognition_credit(cosines: np.ndarray) -> np.ndarray:
    """Return what confirmed photos get back of their handicap: all of it where they are the very photo."""
    return CONFIRMED_HANDICAP * np.interp(cosines, [RECOGNISED, 1], [0, 1]).astype(np.float32)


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
