import numpy as np
from numpy.testing import assert_allclose
from skimage.filters import gabor

from retrieval.descriptors.gabor import Gabor

TEXTURE = np.random.default_rng(0).integers(200, size=(64, 64), dtype=np.uint8)


def describe(grey):
    """Indexed [scale, orientation, mean or deviation]."""
    return Gabor().describe(np.dstack([grey] * 3).astype(np.uint8)).reshape(4, 6, 2)


def test_the_widths_of_manjunath_and_mas_bank():
    assert_allclose([Gabor().step, *Gabor().widths], [2, 0.113243, 0.085824], atol=1e-6)


def test_a_grating_peaks_in_its_filter():
    features = describe(np.tile(np.rint(127.5 + 127.5 * np.cos(2 * np.pi * 0.1 * np.arange(80))), (80, 1)))
    assert features[..., 0].max() == features[2, 0, 0]
    assert_allclose(features[2, 0], [0.25, 0], atol=0.005)  # half of the grating's amplitude


def test_brightness_and_circular_shifts_change_nothing():
    assert_allclose(describe(np.roll(TEXTURE + 50, (3, 8), (0, 1))), describe(TEXTURE), atol=1e-6)


def test_a_quarter_turn_moves_the_orientations_by_three():
    assert_allclose(describe(np.rot90(TEXTURE))[1:], np.roll(describe(TEXTURE), 3, axis=1)[1:], rtol=1e-3)


def test_a_filter_matches_scikit_images_spatial_one():
    along, across = (2 / (2 * np.pi * width) for width in Gabor().widths)
    image = (TEXTURE - TEXTURE.mean()) / 255
    magnitude = np.hypot(*gabor(image, 0.2, np.pi / 6, sigma_x=along, sigma_y=across, n_stds=5, mode="wrap"))
    assert_allclose(describe(TEXTURE)[1, 1], [magnitude.mean(), magnitude.std()], rtol=1e-3)
