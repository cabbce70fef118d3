"""Python's pictures, labels and groups as the library's samples, and its names of classes as labels again."""
import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_array, column_or_1d

from . import _core
from ._errors import Error, UsageError
from ._settings import FilePath, path_text

Images: TypeAlias = Iterable[FilePath | bytes | ArrayLike]  # A PIL image is ArrayLike.
Targets: TypeAlias = Sequence[str] | Sequence[float]


def _is_file_content(value: object) -> bool:
    """Bytes may also spell a path, but every image file has a null or a line end, which paths do not.

    An open file counts as its content."""
    if isinstance(value, bytes):
        return not 0 < len(value) <= 4096 or b"\0" in value or b"\n" in value
    return isinstance(value, (bytearray, io.BufferedIOBase)) or (isinstance(value, memoryview) and value.ndim == 1)


def _content_of(file: Any) -> bytes:
    if isinstance(file, io.BytesIO):
        return file.getvalue()
    return file.read() if isinstance(file, io.BufferedIOBase) else bytes(file)


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike)) and not _is_file_content(value)


def labels_of(names: Sequence[str]) -> NDArray[Any]:
    """Files hold the names of classes as text. If all spell whole numbers, or truth values, they are those."""
    if set(names) == {"False", "True"}:
        return np.array([name == "True" for name in names])
    if names and all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in set(names)):
        return np.array([int(name) for name in names])
    return np.array(names, dtype=str)


def names_of(labels: NDArray[Any]) -> list[str]:
    """1.0 is named "1", as the command line names it in a table."""
    return [str(int(label) if isinstance(label, float) else label) for label in labels.tolist()]


def require_no_gaps(values: ArrayLike, name: str) -> None:
    """In a list of strings, NumPy would turn NaN into the word."""
    if isinstance(values, (list, tuple)) and any(isinstance(value, float) and np.isnan(value) for value in values):
        raise Error(f"Input {name} contains NaN")


def make_samples(names: Sequence[str], targets: Targets | None, groups: ArrayLike | None) -> list[_core.Sample]:
    group_names = [""] * len(names)
    if groups is not None:
        require_no_gaps(groups, "groups")
        column = column_or_1d(check_array(groups, input_name="groups", ensure_2d=False, dtype=None))
        group_names = ["" if name is None else str(name) for name in column]
    known = [None] * len(names) if targets is None else targets
    for name, values in (("y", known), ("groups", group_names)):
        if len(values) != len(names):
            raise UsageError(f"X has {len(names)} samples, but {name} has {len(values)}")
    return [_core.Sample(*fields) for fields in zip(names, known, group_names)]


def image_samples(X: Images, targets: Targets | None = None, groups: ArrayLike | None = None) -> list[_core.Sample]:
    images = _listed(X)
    names = [path_text(image) if is_path(image) else f"X[{i}]" for i, image in enumerate(images)]
    samples = make_samples(names, targets, groups)
    for sample, image in zip(samples, images):
        if _is_file_content(image):
            sample.set_encoded(_content_of(image))
        elif not is_path(image):
            sample.set_pixels(_pixel_block(image, sample.name))
    return samples


def require_all_read(skipped: Sequence[_core.Skipped]) -> None:
    """In a list, leaving a picture out would shift the results of all that follow it."""
    if skipped:
        others = f" (and {len(skipped) - 1} more cannot be read)" if len(skipped) > 1 else ""
        raise Error(f"{skipped[0].path}: {skipped[0].reason}{others}\n{skipped[0].advice}".strip())


def _is_pil(image: object) -> bool:
    return "PIL.Image" in sys.modules and isinstance(image, sys.modules["PIL.Image"].Image)


def _listed(X: Any) -> list[Any]:
    if is_path(X):
        raise UsageError("X must be a list of pictures, not one path: put it in a list, or use svmtool.list_images")
    if _is_file_content(X):
        return [X]
    if isinstance(X, (set, frozenset)):
        raise UsageError("X is a set, which has no order for labels and answers to follow: give a list")
    shape = tuple(getattr(X, "shape", ()))
    if len(shape) == 3 and shape[0] == 3 and shape[2] > 4:
        raise UsageError(f"X has the shape {shape}. For one picture, give [numpy.moveaxis(X, 0, -1)], and for three "
                         "grey ones, list(X)")
    if len(shape) == 2 and shape[1] == 1:  # One column of a table, as a ColumnTransformer gives it.
        X = np.asarray(X)[:, 0]
    elif _is_pil(X) or len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4):
        raise UsageError("X must be a list of pictures: put a single one in a list, and give a matrix to KernelSVC")
    images = list(X)
    if not images:
        raise UsageError("X has no pictures")
    return images


def _pil_pixels(image: Any) -> NDArray[Any]:
    """Upright, and with a palette or another colour model undone, as its file would be read."""
    from PIL import ImageOps
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        pixels = np.asarray(image)
        fits_16_bits = image.mode == "I" and pixels.size > 0 and 0 <= pixels.min() and pixels.max() < 2**16
        return pixels.astype(np.uint16) if fits_16_bits else pixels
    transparent = image.mode.endswith(("A", "a")) and image.mode != "LAB" or "transparency" in image.info
    return np.asarray(image.convert("RGBA" if transparent else "RGB"))


def _pixel_block(image: Any, name: str) -> NDArray[Any]:
    """A height x width x channels block of a type that the library takes."""
    pixels = _pil_pixels(image) if _is_pil(image) else np.asarray(image)
    if pixels.ndim == 0:
        raise Error(f"{name} is a {type(image).__name__}, and not a path, a PIL image or an array")
    if pixels.ndim not in (2, 3) or pixels.size == 0 or (pixels.ndim == 3 and pixels.shape[2] > 4):
        raise Error(f"{name} has the shape {pixels.shape}, but a picture is height x width, or height x width x 1 to 4 "
                    "channels\nif its channels come first, use numpy.moveaxis(picture, 0, -1)")
    if pixels.shape[0] * pixels.shape[1] > _core.max_pixels:
        raise Error(f"{name} has more than the limit of {_core.max_pixels:,} pixels")
    if pixels.dtype == bool:
        pixels = pixels * np.uint8(255)
    dtype = np.dtype(np.float32) if pixels.dtype.kind == "f" else pixels.dtype.newbyteorder("=")
    if dtype not in (np.uint8, np.uint16, np.int16, np.float32):
        raise Error(f"{name} holds {pixels.dtype}, which does not say what is black and what is white\n"
                    "convert it to uint8 (0 to 255), uint16, int16 or float")
    return np.ascontiguousarray(np.atleast_3d(pixels), dtype)
