"""The worked examples of each feedback method."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from retrieval.feedback import FEEDBACK
from retrieval.feedback.base import Evidence
from retrieval.feedback.ellipsoid import Ellipsoid
from retrieval.feedback.fuzzy import choquet_integral, fuzzy_set, relevance, sugeno_lambda
from retrieval.feedback.rocchio import Rocchio
from retrieval.space import COSINE, Space, euclidean

EUCLIDEAN = Space(euclidean)
LEARNERS = [name for name in FEEDBACK if name != "none"]


def evidence(query, marked, grades, rounds=None):
    rounds = rounds or [0] * len(grades)
    return Evidence(np.array(query, float), np.array(marked, float), np.array(grades, float), np.array(rounds))


def fit(positives, negatives, **options):
    return Ellipsoid(**options).fit(np.array(positives, float), np.ones(len(positives)), np.array(negatives, float))


def matrix(shape):
    return shape.across * np.eye(len(shape.centre)) + shape.axes.T * (shape.along - shape.across) @ shape.axes


def test_the_ellipsoid_of_a_rectangle():
    shape = fit([(0, 0), (2, 0), (0, 1), (2, 1)], [(9, 9)], shrinkage=0)
    assert_allclose(shape.centre, [1, 0.5])
    assert_allclose(matrix(shape), np.diag([0.5, 2]), atol=1e-12)
    assert_allclose(shape.distance(np.array([[3, 1.5]])), [4])


@pytest.mark.parametrize(("reject_outliers", "centre"), [(False, 3), (True, 57 / 77)])
def test_the_ellipsoid_drops_an_outlier_to_shut_out_an_intruder(reject_outliers, centre):
    assert_allclose(fit([[0], [1], [2], [9]], [[6]], shrinkage=0, reject_outliers=reject_outliers).centre, [centre])


@pytest.mark.parametrize("shrinkage", [0.1, None])
def test_three_positives_in_99_dimensions_give_a_proper_ellipsoid(shrinkage):
    points = np.random.default_rng(0).random((5, 99))
    eigenvalues = np.linalg.eigvalsh(matrix(fit(points[:3], points[3:], shrinkage=shrinkage)))
    assert eigenvalues.min() > 0
    assert eigenvalues.prod() == approx(1)


@pytest.mark.parametrize(
    ("marked", "grades", "rounds", "non_negative", "moved"),
    [
        ([(2, 2), (4, 4), (6, 1)], [1, 1, -1], None, True, (0, 6)),
        ([(2, 2), (4, 4), (6, 1)], [1, 1, -1], None, False, (-1, 6)),
        ([(4, 0)], [1], None, False, (3, 2)),
        ([(3, 3)], [-1], None, False, (1, 5)),
        ([(4, 0), (5, 0)], [1, 1], [0, 1], False, (4, 1)),
    ],
)
def test_rocchio_moves_the_query(marked, grades, rounds, non_negative, moved):
    assert_allclose(
        Rocchio().moved_query(evidence((2, 4), marked, grades, rounds), Space(euclidean, non_negative)), moved
    )


@pytest.mark.parametrize(
    ("densities", "interaction", "integral"),
    [((0.2, 0.3, 0.1), 3.10910, 0.48596), ((0.5, 0.4, 0.3), -0.45156, 0.64291), ((0.5, 0.3, 0.2), 0, 0.64)],
)
def test_choquet_integrals(densities, interaction, integral):
    assert sugeno_lambda(np.array(densities)) == approx(interaction, abs=1e-5)
    assert_allclose(
        choquet_integral(np.array([[0.9, 0.5, 0.2], [0, 0, 0]]), np.array(densities)), [integral, 0], atol=1e-5
    )


@pytest.mark.parametrize("total", [0.5, 0.8, 1, 1.5])
def test_the_integral_is_bounded_and_monotone(total):
    chance = np.random.default_rng(0)
    differences, densities = chance.random((200, 8)), total * chance.dirichlet(np.full(8, 3))
    integrals = choquet_integral(differences, densities)
    assert (differences.min(axis=1) <= integrals).all() and (integrals <= differences.max(axis=1)).all()
    assert (choquet_integral(differences + np.eye(8)[chance.integers(8, size=200)] / 5, densities) >= integrals).all()


def test_relevance_is_one_minus_the_height_where_the_sets_cross():
    near, far = fuzzy_set(np.array([[0.1], [0.3]])), fuzzy_set(np.array([[0.5], [0.7]]))
    assert_allclose(relevance(near, far), [1 - np.exp(-2)])
    assert relevance(far, near) == [0]


def test_the_default_is_kernel_ridge_regression_on_cosines():
    # The photo and one wrong mark at right angles: the kernel is [[1.3, k], [k, 1.3]], with targets 1 and 0.
    k = np.exp(-2)
    scores = FEEDBACK["default"].score(evidence((1, 0), [(0, 1)], [-1]), np.eye(2), COSINE)
    assert_allclose(scores, np.array([1.3 - k * k, 1.3 * k - k]) / (1.3**2 - k * k))


def test_the_default_does_not_depend_on_a_spaces_units():
    points = np.random.default_rng(0).random((20, 4))
    small, large = (
        FEEDBACK["default"].score(evidence(scaled[0], scaled[1:4], [1, -1, 1]), scaled, EUCLIDEAN)
        for scaled in (points / 1000, points * 1000)
    )
    assert_allclose(small, large)


def test_with_only_wrong_marks_the_default_stays_by_the_photo():
    line = np.arange(-20.0, 21)[:, None]
    scores = FEEDBACK["default"].score(evidence([0], [[1], [2], [3]], [-1, -1, -1]), line, EUCLIDEAN)
    assert_array_equal(line[np.argsort(-scores)[:3], 0], [0, -1, -2])


@pytest.mark.parametrize("name", LEARNERS)
def test_a_half_grade_counts_for_less_but_still_counts(name):
    points = np.random.default_rng(0).random((30, 5))
    without, half, whole = (
        FEEDBACK[name].score(evidence(points[0], points[1 : len(grades) + 1], grades), points, EUCLIDEAN)
        for grades in ([1, 1, -1], [1, 1, -1, 0.5], [1, 1, -1, 1])
    )
    assert not np.allclose(half, without) and not np.allclose(half, whole)


@pytest.mark.parametrize(("name", "mistakes"), [*((name, 0) for name in LEARNERS), ("default", 2)])
def test_marks_lift_unmarked_pictures_of_the_same_kind(name, mistakes):
    chance = np.random.default_rng(0)
    right = np.arange(200) % 2 == 0
    points = chance.normal(size=(200, 12))
    points[:, :3] = points[:, :3] / 4 + right[:, None]
    grades = np.where(right[1:21], 1, -1) * np.repeat([-1, 1], [mistakes, 20 - mistakes])
    before, after = (
        right[21:][
            np.argsort(-FEEDBACK[method].score(evidence(points[0], points[1:21], grades), points[21:], EUCLIDEAN))
        ]
        for method in ("none", name)
    )
    assert after[:60].sum() > before[:60].sum()
