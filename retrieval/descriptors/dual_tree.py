"""The dual-tree complex wavelet transform (`cwt`) and its filters turned by 45° (`rcwf`), in the frequency domain."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

_A, _B, _C = 0.08838834764832, 0.69587998903400, 0.01122679215254
# Both sets are indexed [tree, low or high, tap]: Selesnick's Farras filters, then Kingsbury's Q-shift filters.
FIRST_TAPS = np.array(
    [
        [[0, -_A, _A, _B, _B, _A, -_A, _C, _C, 0], [0, -_C, _C, _A, _A, -_B, _B, -_A, -_A, 0]],
        [[_C, _C, -_A, _A, _B, _B, _A, -_A, 0, 0], [0, 0, -_A, -_A, _B, -_B, _A, _A, _C, -_C]],
    ]
)
_P, _Q, _R, _S, _T, _U = 0.03516384, 0.08832942, 0.23389032, 0.76027237, 0.58751830, 0.11430184
_Q_SHIFT = np.array([[_P, 0, -_Q, _R, _S, _T, 0, -_U, 0, 0], [0, 0, -_U, 0, _T, -_S, _R, _Q, 0, -_P]])
LATER_TAPS = np.stack([_Q_SHIFT, _Q_SHIFT[:, ::-1]])


def transform(image: np.ndarray, kind: str, levels: int) -> Iterator[np.ndarray]:
    """Yield six complex bands for each level, finest first. The image is square, its side a multiple of 2^levels."""
    from scipy import fft

    spectrum = fft.fft2(image)
    for level, responses in enumerate(_responses(kind, len(image), levels, spectrum.dtype), 1):
        step = 2**level
        side = len(image) // step
        # Keeping every step-th sample is the same as folding the spectrum, which leaves a small inverse transform.
        folded = [(spectrum * band).reshape(step, -1).sum(0).reshape(side, step, side).sum(1) for band in responses]
        yield fft.ifft2(np.stack(folded)) / step**2


@lru_cache(maxsize=2)
def _responses(kind: str, size: int, levels: int, dtype: np.dtype) -> np.ndarray:
    """(levels, 6, size, size) frequency responses."""
    x = np.rint(np.fft.fftfreq(size) * size).astype(int)
    y = x[:, None]
    u, v, spacing = {"cwt": (x, y, 1.0), "rcwf": (x + y, y - x, np.sqrt(0.5))}[kind]
    frequencies = 2 * np.pi * spacing * np.arange(-size, size + 1) / size
    responses = np.empty((levels, 6, size, size), dtype)
    for level, (a, b) in enumerate(_tree_responses(frequencies, levels)):
        plus, minus = (a + 1j * b).astype(dtype), (a - 1j * b).astype(dtype)
        for pair, (along_y, along_x) in enumerate([(0, 1), (1, 0), (1, 1)]):
            across = plus[along_x][u + size] / 8**0.5
            responses[level, 2 * pair] = plus[along_y][v + size] * across
            responses[level, 2 * pair + 1] = minus[along_y][v + size] * across
    return responses


def _tree_responses(frequencies: np.ndarray, levels: int) -> Iterator[np.ndarray]:
    """Yield each level's 1-D responses, indexed [tree, low or high, frequency]; 0 beyond the Nyquist limit."""
    passed = np.abs(frequencies) <= np.pi + 1e-9
    for level in range(levels):
        taps = LATER_TAPS if level else FIRST_TAPS
        responses = passed * (taps @ np.exp(-1j * np.outer(np.arange(-5, 5), 2**level * frequencies)))
        yield responses
        passed = responses[:, :1]
