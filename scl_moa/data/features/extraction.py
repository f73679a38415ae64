"""Features from UMAP or a frozen module, kept on disk under a digest of what made them."""

import copy
import hashlib
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from scl_moa.data.features.embedding import fit_umap, umap_libraries
from scl_moa.errors import InputError
from scl_moa.files import PathLike, replacing
from scl_moa.validation import whole_number

if TYPE_CHECKING:
    from torch import nn

CACHE = "~/.cache/scl-moa"

_FORMAT_VERSION = 1


def umap_features(
    x: np.ndarray, held: np.ndarray, dimensions: int, seed: int, cache: PathLike | None
) -> np.ndarray:
    """UMAP is fitted on the rows that are not `held`, and then maps the others."""
    dimensions, seed = whole_number("dimensions", dimensions, 1), whole_number("seed", seed, 0)
    if not held.any():
        raise InputError("The data has no held-out rows. Hold out more, or choose more rows.")

    def compute() -> np.ndarray:
        features = np.empty((len(x), dimensions), np.float32)
        features[~held], features[held] = fit_umap(x[~held], x[held], dimensions, seed)
        return _finite(features, "UMAP")

    return _cached(compute, cache, ["umap", x, held, dimensions, seed, umap_libraries()])


def module_features(
    x: np.ndarray, module: "nn.Module", batch_size: int, cache: PathLike | None
) -> np.ndarray:
    import torch

    if not isinstance(module, torch.nn.Module):
        raise InputError(f"module must be an nn.Module; got a {type(module).__name__}.")
    size = whole_number("batch_size", batch_size, 1)
    frozen = copy.deepcopy(module).eval()
    like = next((p for p in frozen.parameters() if p.is_floating_point()), torch.zeros(0))

    def apply(batch: np.ndarray) -> np.ndarray:
        try:
            with torch.no_grad():
                output = frozen(torch.tensor(batch, dtype=like.dtype, device=like.device))
        except (RuntimeError, ValueError) as error:
            raise InputError(
                f"module does not take inputs of shape {batch.shape}: {error}"
            ) from error
        if not isinstance(output, torch.Tensor) or output.shape[:1] != batch.shape[:1]:
            raise InputError(
                "module must give one tensor with a row for each input. "
                "Wrap it in a module that picks that from its output."
            )
        return _finite(output.reshape(len(batch), -1).float().cpu().numpy(), "The module")

    def compute() -> np.ndarray:
        return np.concatenate([apply(x[at : at + size]) for at in range(0, len(x), size)])

    # Weights do not tell what `forward` does with them, but its output on some rows does.
    trial = apply(x[:: -(-len(x) // size)])
    tensors = [*frozen.parameters(), *frozen.buffers()]
    weights = [t.detach().cpu().contiguous().flatten().view(torch.uint8).numpy() for t in tensors]
    settings = [repr(frozen), size, str(like.device), torch.__version__]
    return _cached(compute, cache, ["module", x, trial, *weights, *settings])


def _finite(features: np.ndarray, maker: str) -> np.ndarray:
    if not np.isfinite(features).all():
        raise InputError(
            f"{maker} gave features that are not finite. Check the inputs for missing or "
            "extreme values, and mend them with transform()."
        )
    return features


def _cached(
    compute: Callable[[], np.ndarray], cache: PathLike | None, sources: Iterable[object]
) -> np.ndarray:
    if cache is None:
        return compute()
    path = Path(cache).expanduser() / f"{_digest([_FORMAT_VERSION, *sources])}.npz"
    try:
        with path.open("rb") as stored, np.lib.npyio.NpzFile(stored) as arrays:
            return arrays["x"]
    except (OSError, KeyError, ValueError, zipfile.BadZipFile):
        pass  # not there yet, or damaged
    try:
        with replacing(path) as file:  # opened first, so that a bad folder shows before the work
            features = compute()
            np.savez(file, x=features)
    except OSError as error:
        raise InputError(
            f"Cannot write to {path.parent}: {error.strerror or error}. "
            "Give another folder as cache, or None."
        ) from error
    return features


def _digest(sources: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for source in sources:
        if isinstance(source, np.ndarray):
            digest.update(f"{source.dtype}{source.shape}".encode())
            digest.update(np.ascontiguousarray(source).data)
        else:
            digest.update(f"{source!r}\0".encode())
    return digest.hexdigest()
