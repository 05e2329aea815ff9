"""Every descriptor takes any picture, and works with every feedback method."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from retrieval.descriptors import DESCRIPTORS
from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence
from retrieval.space import COSINE

LENGTHS = {"nsct": 99, "tile-layout": 376, "wavelet": 579, "wavelet-cwt": 288, "wavelet-rcwf": 291}
LENGTHS |= {"crocd": 80, "rcd": 72, "ocd": 8, "gabor": 48}
SHAPES = [(32, 32), (33, 47), (32, 1024), (301, 32)]


@cache
def features_of(name):
    chance = np.random.default_rng(0)
    patchy = [chance.integers(256, size=(*shape, 3), dtype=np.uint8) // 2 for shape in SHAPES]
    plain = [np.full((32, 32, 3), level, np.uint8) for level in (0, 255)]
    return np.stack([DESCRIPTORS[name].descriptor.describe(picture) for picture in patchy + plain])


def vectors_of(name, catalogue):
    if name == "surface":
        vectors = np.random.default_rng(0).normal(size=(6, 128)).astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), COSINE
    descriptor, features = DESCRIPTORS[name].descriptor, features_of(name)
    return descriptor.scaling(features[:catalogue])(features), descriptor.space


@pytest.mark.parametrize("name", DESCRIPTORS)
def test_any_picture_has_features_of_the_stated_length(name):
    features = features_of(name)
    assert (features.shape[1], features.dtype) == (LENGTHS[name], np.float32)
    assert np.isfinite(features).all()
    vectors, space = vectors_of(name, 6)
    distances = space.distance(vectors[0], vectors)
    assert distances[0] == 0 < distances[1:].min()
    assert not space.non_negative or vectors.min() >= 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("feedback", FEEDBACK)
@pytest.mark.parametrize("name", [*DESCRIPTORS, "surface"])
def test_any_marks_give_a_score_for_each_candidate(name, feedback):
    for catalogue in (0, 1, 2, 6):
        vectors, space = vectors_of(name, catalogue)
        for query in (vectors[0], vectors[4]):
            for grades in ([], [1], [-1], [-1, -1, -0.5], [0.5, 1], [1, -1, 0.5, -0.5, 1, 1]):
                rows = np.arange(len(grades))
                evidence = Evidence(query, vectors[rows], np.array(grades, float), rows // 2)
                scores = FEEDBACK[feedback].score(evidence, vectors[:catalogue], space)
                assert scores.shape == (catalogue,)
                assert np.isfinite(scores).all()
                if not grades:
                    assert_array_equal(scores, -space.distance(query, vectors[:catalogue]))


@pytest.mark.parametrize("feedback", ["default", "ellipsoid", "choquet", "feature-weights"])
def test_a_mark_given_again_counts_once(feedback):
    vectors, space = vectors_of("surface", 6)
    grades = np.array([1.0, 1, -1, 1, -1, 1])
    once, twice = (
        FEEDBACK[feedback].score(
            Evidence(vectors[0], vectors[rows], grades[rows], np.arange(len(rows))), vectors, space
        )
        for rows in ([1, 2, 3], [1, 2, 3, 1])
    )
    assert_allclose(once, twice, atol=1e-5)


def test_the_registries_load_no_heavy_library():
    code = "import sys, retrieval.descriptors, retrieval.feedback; print({'scipy', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True) == "set()\n"
