import numpy as np
import pytest
from numpy.testing import assert_allclose

from retrieval.descriptors import dual_tree
from retrieval.descriptors.wavelet import Wavelet
from retrieval.space import canberra

IMAGE = np.random.default_rng(0).random((32, 32))
TREES = [(0, 0), (0, 1), (1, 0), (1, 1)]


def analysis(size, levels, tree):
    """The (low, high) matrices from a signal to each level, built from the spatial definition."""
    passed, matrices = np.eye(size), []
    for level in range(levels):
        length = len(passed)
        step = np.zeros((2, length // 2, length))
        for n, k in np.ndindex(length // 2, 10):
            step[:, n, (2 * n + 5 - k) % length] += (dual_tree.LATER_TAPS if level else dual_tree.FIRST_TAPS)[
                tree, :, k
            ]
        matrices.append(step @ passed)
        passed = matrices[-1][0]
    return matrices


def spatial_transform(image, levels):
    trees = [analysis(len(image), levels, tree) for tree in (0, 1)]
    for level in range(levels):
        bands = []
        for y, x in [(0, 1), (1, 0), (1, 1)]:
            aa, ab, ba, bb = (trees[v][level][y] @ image @ trees[u][level][x].T / 2 for v, u in TREES)
            bands += [(aa - bb + 1j * (ab + ba)) / 2**0.5, (aa + bb + 1j * (ab - ba)) / 2**0.5]
        yield np.array(bands)


def test_the_spatial_and_frequency_forms_agree_down_to_one_pixel():
    for ours, spatial in zip(dual_tree.transform(IMAGE, "cwt", 5), spatial_transform(IMAGE, 5), strict=True):
        assert_allclose(ours, spatial, atol=1e-12)


def test_the_transform_conserves_energy_and_reconstructs_its_input():
    trees = [analysis(32, 3, tree) for tree in (0, 1)]
    levels = list(dual_tree.transform(IMAGE, "cwt", 3))
    lows = [trees[v][-1][0] @ IMAGE @ trees[u][-1][0].T / 2 for v, u in TREES]
    assert_allclose(sum((abs(part) ** 2).sum() for part in levels + lows), (IMAGE**2).sum(), rtol=1e-6)

    rebuilt = sum(trees[v][-1][0].T @ low @ trees[u][-1][0] for (v, u), low in zip(TREES, lows, strict=True))
    for level, bands in enumerate(levels):
        for (y, x), plus, minus in zip([(0, 1), (1, 0), (1, 1)], bands[::2], bands[1::2], strict=True):
            parts = [(plus + minus).real, (plus + minus).imag, (plus - minus).imag, (minus - plus).real]
            for (v, u), part in zip(TREES, parts, strict=True):
                rebuilt += trees[v][level][y].T @ part @ trees[u][level][x] / 2**0.5
    assert_allclose(rebuilt / 2, IMAGE, atol=1e-6)


def test_energy_changes_little_as_an_impulse_moves():
    energies = []
    for place in range(28, 36):
        impulse = np.zeros((64, 64))
        impulse[place, place] = 1
        energies.append([(abs(bands) ** 2).sum() for bands in dual_tree.transform(impulse, "cwt", 3)])
    assert_allclose(np.ptp(energies, axis=0) / np.mean(energies, axis=0), [0, 0.045, 0.19], atol=0.005)


@pytest.mark.parametrize(
    ("kind", "gratings"),
    [
        ("cwt", [(-12, 4), (12, 4), (-4, 12), (4, 12), (12, 12), (-12, 12)]),
        ("rcwf", [(11, 6), (6, 11), (-11, 6), (-6, 11), (0, 17), (17, 0)]),
    ],
)
def test_each_grating_falls_in_its_band(kind, gratings):
    y, x = np.indices((64, 64))
    for band, (kx, ky) in enumerate(gratings):
        _, second = dual_tree.transform(np.cos(2 * np.pi * (kx * x + ky * y) / 64), kind, 2)
        energies = (abs(second) ** 2).sum(axis=(1, 2))
        assert energies[band] > 0.8 * energies.sum()


def test_a_plain_picture_has_nothing_but_its_mean_colour():
    features = Wavelet().describe(np.full((40, 50, 3), (255, 0, 0), np.uint8))
    assert not features[:-3].any()
    assert_allclose(features[-3:], [0.299, 0.3313, 1], atol=1e-4)


def test_standardising_finds_no_colour_in_grey_pictures():
    pictures = np.random.default_rng(0).integers(256, size=(3, 32, 32, 1), dtype=np.uint8).repeat(3, axis=-1)
    features = np.stack([Wavelet().describe(picture) for picture in pictures])
    vectors = Wavelet().scaling(features)(features)
    assert not vectors[:, :-3].reshape(3, 2, 3, -1)[:, :, 1:].any()
    assert_allclose(vectors[:, -3:].std(axis=0), [10, 0, 0], atol=1e-3)


def test_canberra_counts_zero_over_zero_as_zero():
    assert canberra(np.array([1.0, 2, 0]), np.array([[3.0, 2, 0]])) == [0.5]
