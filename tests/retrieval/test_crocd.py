import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from retrieval.descriptors import crocd, tile_layout
from retrieval.descriptors.crocd import Crocd
from retrieval.descriptors.pixels import UniformBins, unit
from retrieval.space import chi_square, manhattan, weighted_l1

BLACK_WHITE_RED_GREEN_BLUE = np.array([[[0, 0, 0], [1, 1, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]]], dtype=np.float32)
PATCHY = BLACK_WHITE_RED_GREEN_BLUE[0, np.random.default_rng(0).integers(3, size=(32, 40))].astype(np.uint8) * 255


@pytest.mark.parametrize("quantiser", [crocd.THIRDS, crocd.SED, tile_layout.HSV72])
def test_the_labels_of_pure_colours(quantiser):
    assert_array_equal(quantiser(BLACK_WHITE_RED_GREEN_BLUE), [[0, 2, 8, 35, 53]])


def test_a_hue_edge_belongs_above_and_a_value_edge_below():
    pixels = np.array([[[240, 100, 0], [240, 0, 60], [85, 85, 85], [86, 86, 86]]], dtype=np.uint8)  # 25° and 345°
    assert_array_equal(crocd.THIRDS(unit(pixels)), [[17, 8, 0, 1]])


def test_uniform_bins_cover_the_whole_range():
    assert_array_equal(UniformBins("rgb", (4, 4, 4))(BLACK_WHITE_RED_GREEN_BLUE), [[0, 63, 48, 12, 3]])


def test_the_statistics_of_the_papers_example():
    counts = np.array([[1, 2, 6], [1, 3, 6], [1, 2, 3], [1, 4, 6]])
    assert_allclose(crocd.row_statistics(counts), [3, 2.65, 3.33, 2.52, 2, 1, 3.67, 2.52], atol=0.005)


def test_a_worked_example():
    cells = crocd.window_cells(np.array([[0, 0, 1, 1], [0, 0, 1, 2], [2, 1, 0, 1], [1, 2, 2, 0]]))
    assert_array_equal(crocd.region_counts(cells, 3), [4, 3, 0])
    counts = crocd.orientation_counts(cells, 3)
    assert_array_equal(counts, [[1, 1, 0], [1, 1, 0], [2, 0, 1], [1, 2, 0]])
    assert_allclose(crocd.row_statistics(counts), [0.667, 0.577, 0.667, 0.577, 1, 1, 1, 1], atol=1e-3)


@pytest.mark.parametrize(("per_pixels", "n"), [(None, 32 * 36), (1000, 1000)])
def test_a_flat_picture_counts_whole_windows_only(per_pixels, n):
    features = Crocd(per_pixels=per_pixels).describe(np.zeros((33, 37, 3), np.uint8))
    assert_allclose(features, [n] + [0] * 71 + [n / 288, n / (4 * 72**0.5)] * 4, rtol=1e-6)


@pytest.mark.parametrize("move", [np.fliplr, np.flipud, np.rot90])
def test_regions_ignore_flips_and_quarter_turns(move):
    regions = Crocd(orientations=False)
    assert_array_equal(regions.describe(move(PATCHY)), regions.describe(PATCHY))


def test_transposing_swaps_horizontal_and_vertical():
    orientations = Crocd(regions=False)
    swapped = orientations.describe(PATCHY)[[2, 3, 0, 1, 4, 5, 6, 7]]
    assert_array_equal(orientations.describe(PATCHY.swapaxes(0, 1)), swapped)


@pytest.mark.parametrize(("distance", "expected"), [(weighted_l1, 0.4), (manhattan, 2), (chi_square, 1)])
def test_distances(distance, expected):
    assert_allclose(distance(np.array([1.0, 2, 0]), np.array([[3.0, 2, 0]])), [expected])


def test_the_grain_distance_tells_faint_stripes_from_the_same_stripes_turned():
    stripes = np.zeros((64, 64, 3), np.uint8)
    stripes[::32] = 255
    pictures = [stripes, np.roll(stripes, 6, axis=0), stripes.swapaxes(0, 1)]
    features = np.stack([Crocd().describe(picture) for picture in pictures])
    _, shifted, turned = crocd.grain_distance(features[0], features)
    assert shifted == 0
    assert turned > 10 > weighted_l1(features[0], features).max()
