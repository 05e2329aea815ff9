import numpy as np
import pytest
from safetensors.numpy import load

from retrieval import surface
from retrieval.neighbours import AMONG_DESIGNS
from retrieval.surface import weights
from retrieval.surface.colour import is_plain, palette
from retrieval.surface.features import COLOUR
from retrieval.surface.framing import central_square, with_faint_patterns_raised, without_borders
from retrieval.surface.kinds import ProjectionByKind
from retrieval.surface.network import GRID, PATCH, TAPS
from retrieval.surface.projection import Scatter, unit
from retrieval.surface.scoring import colour_credit
from retrieval.surface.views import simulate
from swatchfinder import demo

CLOTH = demo.render(demo.PRODUCTS[0])


@pytest.fixture(scope="module")
def network():
    return surface.load_network(2)


def plain_transformer(square, depth):
    """DINOv2 as its paper describes it, in floating point and with nothing folded."""
    from cv2 import INTER_CUBIC, resize
    from scipy.special import erf, softmax

    stored = load(weights.fetch_weights())

    def normalise(tokens):
        return (tokens - tokens.mean(1, keepdims=True)) / np.sqrt(tokens.var(1, keepdims=True) + 1e-6)

    def affine(tokens, name):
        weight = stored[f"{name}.weight"]
        return (tokens * weight if weight.ndim == 1 else tokens @ weight.reshape(len(weight), -1).T) + stored[
            f"{name}.bias"
        ]

    pixels = (square / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    patches = pixels.reshape(GRID, PATCH, GRID, PATCH, 3).transpose(0, 2, 4, 1, 3).reshape(GRID**2, -1)
    places = stored["embeddings.position_embeddings"][0]
    grid = [resize(plane.reshape(37, 37), (GRID, GRID), interpolation=INTER_CUBIC).ravel() for plane in places[1:].T]
    embedded = affine(patches, "embeddings.patch_embeddings.projection") + np.transpose(grid)
    tokens = np.vstack([stored["embeddings.cls_token"][0] + places[0], embedded])
    for block in (f"encoder.layer.{number}" for number in range(depth + 1)):
        normed = affine(normalise(tokens), f"{block}.norm1")
        query, key, value = (
            affine(normed, f"{block}.attention.attention.{name}").reshape(-1, 6, 64).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        attended = (softmax(query @ key.swapaxes(1, 2) / 8, axis=-1) @ value).swapaxes(0, 1).reshape(-1, 384)
        tokens = tokens + affine(attended, f"{block}.attention.output.dense") * stored[f"{block}.layer_scale1.lambda1"]
        hidden = affine(affine(normalise(tokens), f"{block}.norm2"), f"{block}.mlp.fc1")
        hidden = hidden * (1 + erf(hidden / 2**0.5)) / 2
        tokens = tokens + affine(hidden, f"{block}.mlp.fc2") * stored[f"{block}.layer_scale2.lambda1"]
    return normalise(tokens)


def test_the_int8_graph_agrees_with_the_plain_network(network):
    square = central_square(CLOTH).astype(np.float32)
    ours, plain = network.tokens(square)[-1][1:].mean(axis=0), plain_transformer(square, TAPS[-1])[1:].mean(axis=0)
    assert unit(ours) @ unit(plain) > 0.98


def test_white_padding_is_cut_off_but_a_white_material_is_not():
    padded = np.pad(CLOTH[:300], ((100, 100), (0, 0), (0, 0)), constant_values=255)
    assert 280 < len(without_borders(padded)) <= 300
    marble = np.full((400, 400, 3), 252, np.uint8)
    marble[100:300, 198:202] = 120
    assert without_borders(marble).shape == marble.shape


@pytest.mark.parametrize("turns", [0, 1])
def test_the_ends_of_a_plank_count_but_those_of_a_phones_wide_photo_do_not(network, turns):
    def sees_the_end(length):
        picture = np.tile(CLOTH[:224, :224], (3, 1, 1))[:length]
        stained = np.vstack([picture[:-60], 255 - picture[-60:]])
        return not np.array_equal(*(surface.describe(network, np.rot90(rgb, turns)) for rgb in (picture, stained)))

    assert [sees_the_end(length) for length in (398, 448, 672)] == [False, True, True]


def test_a_faint_pattern_is_raised_but_uneven_light_is_not():
    stripes = np.dstack([np.indices((224, 224))[1] // 8 % 2] * 3)
    slope = np.dstack([np.indices((224, 224))[0] // 8] * 3)
    assert with_faint_patterns_raised(240 + 6 * stripes).std() > 10
    assert with_faint_patterns_raised(200 + slope).std() < 1.1 * slope.std()
    assert np.array_equal(with_faint_patterns_raised(200 * stripes), 200 * stripes)


def test_a_noisy_photo_of_one_colour_is_plain_and_cloth_is_not(network):
    wall = (np.array([180, 60, 50]) + np.random.default_rng(0).normal(0, 2, (512, 512, 1))).astype(np.uint8)
    assert is_plain(surface.describe(network, wall)[COLOUR])
    assert not is_plain(surface.describe(network, CLOTH)[COLOUR])


def test_palettes_follow_colour_and_not_arrangement():
    def flat(*colour):
        return np.full((224, 224, 3), colour, np.uint8)

    red, brick, blue = flat(200, 30, 30), flat(180, 60, 45), flat(30, 30, 200)
    assert palette(red) @ palette(brick) > 0.5 > 0.05 > palette(red) @ palette(blue)
    assert palette(np.hstack([red, blue])) @ palette(np.vstack([blue, red])) > 0.99


def test_a_projection_ignores_what_varies_between_views_and_what_lessons_add():
    chance = np.random.default_rng(0)
    groups = (chance.normal(size=(60, 1, 12)) + 0.1 * chance.normal(size=(60, 6, 12))).astype(np.float32)
    groups[..., 0] = 5 * chance.normal(size=(60, 6))
    scatter, axes = Scatter(groups, np.ones(12, np.float32)), 4 * np.eye(12, dtype=np.float32)

    def kept(projection, axis):
        return (projection(groups[:, 0]) * projection(groups[:, 0] + axes[axis])).sum(axis=1).mean()

    assert kept(scatter.projection(), 0) > 0.98 > 0.8 > kept(scatter.projection(), 1)
    assert kept(scatter.projection(np.tile(axes[1], (100, 1))), 1) > 0.95


def test_hundreds_of_pictures_of_one_product_can_be_fitted(network):
    padding = surface.starter_specimens(network)
    many = [padding[number % 5]._replace(product=1) for number in range(300)]
    model = surface.fit(surface.Sample.of(many, lambda: padding[5:]))
    assert np.isfinite(model.judge.right).all()


def test_fabrics_and_tiles_get_a_fit_each_and_are_found_with_no_kind_chosen(network, monkeypatch):
    monkeypatch.setattr("retrieval.surface.specimens.PADDED_BELOW", 30)
    made = enumerate(surface.starter_specimens(network), 1)
    specimens = [one._replace(product=number, is_tile=number % 2 == 0) for number, one in made]
    sample = surface.Sample.of(specimens, list)
    model = surface.SurfaceModel.from_bytes(surface.fit(sample).to_bytes())
    assert isinstance(model.exact, ProjectionByKind)
    cosines = model.exact(sample.photos[:, 3]) @ model.exact(sample.pictures).T
    assert np.mean(cosines.argmax(axis=1) == np.arange(len(specimens))) > 0.95
    assert not surface.Sample.of(specimens[:50], list).apart.any()


def test_catalogue_light_is_told_from_a_phones_on_pictures_that_the_fit_never_saw(network):
    judge = surface.starter_model(network).judge
    pictures = [demo.render(product) for product in demo.PRODUCTS[::9]]
    lit = [judge.studio(surface.describe(network, rgb)) for rgb in pictures]
    snapped = [judge.studio(surface.describe(network, next(simulate(rgb)))) for rgb in pictures]
    assert np.mean(lit) > np.mean(snapped) + 0.2


def test_only_a_photo_in_studio_light_is_held_to_the_shade():
    white, ivory = (palette(np.full((224, 224, 3), colour, np.uint8)) for colour in ((240, 240, 240), (240, 238, 230)))
    assert white @ ivory > 0.97
    palettes, scores = np.stack([white, ivory]), np.zeros(2)
    same, other = colour_credit(white, 1, palettes, scores)
    assert same > 3 * other > 0
    assert not colour_credit(white, 0, palettes, scores).any()


def test_a_familys_odd_one_out_overtakes_strangers():
    chance = np.random.default_rng(0)
    axes = np.eye(200)
    family = unit(axes[0] + axes[1] + 0.03 * chance.normal(size=(15, 200)))
    strangers = unit(chance.normal(size=(100, 200)))
    query, odd_one = unit(axes[0] + 0.1 * axes[1]), unit(axes[1] - 0.05 * axes[0])
    vectors = np.vstack([odd_one, family, strangers])
    assert (vectors @ query)[0] < (strangers @ query).max()
    raised = AMONG_DESIGNS.lift(query, vectors, vectors @ query)
    assert (raised > raised[0]).sum() < ((vectors @ query) > (vectors @ query)[0]).sum() / 1.5


def test_a_damaged_file_in_the_model_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("SWATCHFINDER_CACHE", str(tmp_path))
    assert weights.cached("thing", lambda: b"first") == b"first"
    assert weights.cached("thing", lambda: b"second") == b"first"
    (tmp_path / "thing").write_bytes(b"x" + (tmp_path / "thing").read_bytes()[1:])
    assert weights.cached("thing", lambda: b"third") == b"third"


def test_a_model_folder_must_hold_the_right_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SWATCHFINDER_MODEL", str(tmp_path))
    with pytest.raises(surface.ModelUnavailable, match="holds no model"):
        weights.fetch_weights()
    (tmp_path / weights.FILENAME).write_bytes(b"other weights")
    with pytest.raises(surface.ModelUnavailable, match="another model"):
        weights.fetch_weights()
