import numpy as np
import pytest
from numpy.testing import assert_allclose

from retrieval.descriptors.nsct import Nsct, band_statistics, maximally_flat, responses
from retrieval.descriptors.rtv import Rtv

CHANNEL = np.random.default_rng(0).random((1, 32, 48))


def test_the_half_band_filter():
    assert maximally_flat(np.array(0.5)) == 0.929443359375
    cosines = np.linspace(-1, 1, 9)
    assert_allclose(maximally_flat(cosines) + maximally_flat(-cosines), 1)


def test_sub_bands_sum_to_the_input_and_have_the_stated_statistics():
    bands = np.fft.ifft2(np.fft.fft2(CHANNEL) * responses(32, 48)).real
    assert_allclose(bands.sum(axis=0), CHANNEL[0], atol=1e-12)
    expected = [bands.mean(axis=(1, 2)), bands.std(axis=(1, 2)), (bands**2).mean(axis=(1, 2))]
    assert_allclose(band_statistics(CHANNEL)[:, 0], expected, atol=1e-12)


def test_a_circular_shift_changes_nothing():
    assert_allclose(band_statistics(np.roll(CHANNEL, (5, 7), (1, 2))), band_statistics(CHANNEL))


def test_a_constant_lies_in_the_low_pass_band_alone():
    statistics = band_statistics(np.full((1, 30, 34), 0.3))[:, 0]
    assert_allclose(statistics[:, 0], [0.3, 0, 0.09])
    assert not statistics[:, 1:].any()


def test_a_flip_swaps_mirrored_directions():
    swapped = [0, 1, 2, 6, 5, 4, 3, 10, 9, 8, 7]
    assert_allclose(band_statistics(CHANNEL[..., ::-1]), band_statistics(CHANNEL)[..., swapped])


@pytest.mark.parametrize(
    ("kx", "ky", "band"),
    [(6, 0, 1), (0, 6, 2), (12, 5, 3), (5, 12, 4), (24, 10, 7), (10, 24, 8), (-10, 24, 9), (-24, 10, 10)],
)
def test_a_grating_falls_in_one_band(kx, ky, band):
    y, x = np.indices((64, 64))
    energies = band_statistics(np.cos(2 * np.pi * (kx * x + ky * y) / 64)[None])[2, 0]
    assert energies[band] > 0.98 * energies.sum()


@pytest.mark.parametrize(
    ("colour_space", "red"),
    [("hsv", [0, 1, 1]), ("rgb", [1, 0, 0]), ("ycbcr", [0.299, 0.331, 1]), ("lab", [0.532, 0.816, 0.765])],
)
def test_the_means_are_the_colour_in_the_chosen_space(colour_space, red):
    features = Nsct(colour_space=colour_space).describe(np.full((32, 32, 3), (255, 0, 0), np.uint8))
    assert_allclose(features[:33:11], red, atol=2e-3)


def test_smoothing_leaves_a_constant_picture_alone():
    assert_allclose(Rtv()(np.full((16, 20, 3), 0.4)), 0.4)


def test_exact_smoothing_keeps_each_mean_and_range():
    image = np.random.default_rng(1).uniform(0.2, 0.7, (16, 20, 3))
    smooth = Rtv(tolerance=1e-12)(image)
    assert_allclose(smooth.mean(axis=(0, 1)), image.mean(axis=(0, 1)))
    assert image.min() <= smooth.min() < smooth.max() <= image.max()


def test_smoothing_fades_the_weave_and_keeps_the_step():
    y, x = np.indices((48, 48))
    step = np.where(x < 24, 0.2, 0.8)
    woven = np.dstack([step + 0.04 * (-1) ** (x + y)] * 3).astype(np.float32)
    smooth = Rtv()(woven)
    assert smooth[:, :20].std() < 0.004
    assert (smooth[:, 24] - smooth[:, 23]).min() > 0.5
    assert_allclose(smooth, Rtv(tolerance=1e-10)(woven.astype(float)), atol=1 / 255)
