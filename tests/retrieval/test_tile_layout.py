import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from skimage.feature import graycomatrix

from retrieval.descriptors.tile_layout import (
    DIRECTIONS,
    TileLayout,
    co_occurrence,
    colour_dominance,
    haralick,
    layout_distance,
)


def tile(*striped):
    picture = np.full((150, 240, 3), (30, 60, 90), np.uint8)
    stripes = (255 * np.eye(3))[np.arange(80) * 3 // 80]
    for row, column in striped:
        picture[50 * row : 50 * row + 50, 80 * column : 80 * column + 80] = stripes
    return picture


@pytest.mark.parametrize(("striped", "group"), [([], 1), ([(1, 1)], 2), ([(1, 1), (0, 1)], 3)])
def test_layout_groups(striped, group):
    assert TileLayout().describe(tile(*striped))[0] == group


def test_corners_are_ignored():
    assert_array_equal(TileLayout().describe(tile((0, 0), (2, 2))), TileLayout().describe(tile()))


def test_a_flat_block():
    # Hue 210°, saturation 0.67 and value 0.35 have the label 9·5 + 3·1 + 1.
    assert_allclose(TileLayout(compact=True).describe(tile()), [1] + [49 / 71, 60 / 255, 1, 0] * 5, rtol=1e-6)


def test_each_feature_can_be_left_out():
    options = ("grouped", "hsv", "acd", "energy", "contrast")
    assert [len(TileLayout(**{name: False}).describe(tile())) for name in options] == [375, 16, 371, 371, 371]


def test_colour_dominance_averages_the_three_commonest_colours_equally():
    palette = np.tile(np.repeat([0, 1, 2, 3], [9, 6, 5, 3]), (5, 1))
    assert_allclose(colour_dominance(np.dstack([palette / 10] * 3), palette), 0.1)
    checks = np.indices((6, 6)).sum(axis=0) % 2
    assert colour_dominance(np.dstack([checks] * 3), checks) == 0.5


def test_haralicks_example():
    levels = np.array([[0, 0, 1, 1], [0, 0, 1, 1], [0, 2, 2, 2], [2, 2, 3, 3]])
    assert_allclose(haralick(co_occurrence(levels, 0, 1)), [84 / 576, 14 / 24])


@pytest.mark.parametrize(("down", "across"), DIRECTIONS)
def test_co_occurrence_matches_scikit_image(down, across):
    levels = np.random.default_rng(0).integers(8, size=(9, 12))
    expected = graycomatrix(levels, [1], [np.arctan2(down, across)], levels=8, symmetric=True, normed=True)
    assert_allclose(co_occurrence(levels, down, across), expected[..., 0, 0])


def test_the_querys_group_comes_first_and_picks_the_blocks():
    middle = np.array([2.0, 0, 0, 0, 0, 0])
    same, unlike, other_group = layout_distance(
        middle, np.array([[2, 0, 1, 1, 1, 1], [2, 1, 0, 0, 0, 0], [1, *middle[1:]]])
    )
    assert 0 == same < unlike < other_group
