"""Measures of a ranking, from 0 to 1. `hits` says, best first, whether each result is relevant."""

import numpy as np


def precision_at(hits: np.ndarray, k: int) -> float:
    return int(np.count_nonzero(hits[:k])) / k


def recall_at(hits: np.ndarray, k: int, relevant: int) -> float:
    return int(np.count_nonzero(hits[:k])) / relevant


def average_precision(hits: np.ndarray, relevant: int) -> float:
    """The mean precision at each relevant picture; one that the ranking leaves out counts as 0."""
    ranks = np.flatnonzero(hits) + 1
    return float((np.arange(1, len(ranks) + 1) / ranks).sum()) / relevant


def found(shown: int, relevant: int, places: int) -> float:
    """The different relevant pictures shown so far, over the most that so many places could hold."""
    return shown / min(relevant, places)
