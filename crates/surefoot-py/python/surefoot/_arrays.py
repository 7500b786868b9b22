"""The one door for arrays: any real type and memory order in, checked float32 out."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import SurefootError

Floats: TypeAlias = NDArray[np.float32]


def floats(name: str, values: ArrayLike, shape: Sequence[int | str], *, gaps: bool = False) -> Floats:
    """In `shape`, a word stands for any length but zero. With `gaps`, NaN passes."""
    wanted = f"expected {name} to be finite numbers of shape ({', '.join(map(str, shape))})"
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise SurefootError(f"{wanted}, found rows of different lengths") from error
    if array.dtype.kind not in "fiub":
        raise SurefootError(f"{wanted}, found {array.dtype}")
    sizes = zip(array.shape, shape, strict=False)
    if array.ndim != len(shape) or any(own == 0 if isinstance(size, str) else own != size for own, size in sizes):
        raise SurefootError(f"{wanted}, found shape {array.shape}")
    with np.errstate(over="ignore"):
        single = array.astype(np.float32, order="C")
    wrong = np.isinf(single) if gaps else ~np.isfinite(single)
    if wrong.any():
        place = tuple(int(index) for index in np.argwhere(wrong)[0])
        raise SurefootError(f"{wanted}, found {array[place]} at {place}")
    return single


def quaternions(name: str, values: ArrayLike, shape: Sequence[int | str]) -> Floats:
    """The last four numbers of each row must make a rotation."""
    array = floats(name, values, shape)
    if (np.linalg.norm(array[..., -4:], axis=-1) < 1e-6).any():
        raise SurefootError(f"expected {name} to end in quaternions (x, y, z, w), found one of zero length")
    return array


def indices(name: str, values: ArrayLike, shape: Sequence[int | str]) -> NDArray[np.int64]:
    array = floats(name, values, shape)
    if (array != np.round(array)).any():
        raise SurefootError(f"expected {name} to be whole numbers, found fractions")
    # SMPL's own files give the root's parent as an unsigned -1.
    return np.where(array >= 2**31, -1, array).astype(np.int64)


def amount(name: str, value: float | None) -> float | None:
    if value is not None and not 0 <= value < np.inf:
        raise SurefootError(f"expected {name} to be a finite number from 0 up, found {value}")
    return value
