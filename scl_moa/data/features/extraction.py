"""Features from UMAP or a frozen module, kept on disk under a digest of what made them."""

import copy
import hashlib
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from tqdm import tqdm

from scl_moa.data.features.embedding import fit_umap, umap_libraries
from scl_moa.data.image_rows import ImageRows
from scl_moa.data.readers.images import image_bytes
from scl_moa.data.rows import Rows
from scl_moa.errors import InputError
from scl_moa.files import PathLike, replacing
from scl_moa.validation import usable_device, whole_number

if TYPE_CHECKING:
    from torch import nn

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
        return finite_features(features, "UMAP")

    return _cached(compute, cache, ["umap", x, held, dimensions, seed, umap_libraries()])


def module_features(
    rows: Rows,
    shape: tuple[int, ...],
    module: "nn.Module",
    *,
    batch_size: int,
    device: Any,
    progress: bool,
    cache: PathLike | None,
) -> np.ndarray:
    import torch

    frozen = copy.deepcopy(module).eval()
    like = next((p for p in frozen.parameters() if p.is_floating_point()), torch.zeros(0))
    place = like.device if device is None else usable_device(device)
    frozen.to(place)

    def apply(part: slice) -> Any:
        batch = rows[part].x.reshape(-1, *shape)
        try:
            return frozen(torch.tensor(batch, dtype=like.dtype, device=place))
        except (RuntimeError, ValueError) as error:
            raise InputError(
                f"module does not take inputs of shape {batch.shape}: {error}"
            ) from error

    # Weights do not tell what `forward` does with them, but its output on some rows does.
    some = slice(None, None, -(-len(rows) // batch_size))
    trial = in_batches(lambda _: apply(some), len(rows.y[some]), batch_size, progress=False)
    tensors = [*frozen.parameters(), *frozen.buffers()]
    weights = [t.detach().cpu().contiguous().flatten().view(torch.uint8).numpy() for t in tensors]
    settings = [repr(frozen), batch_size, str(place), torch.__version__]
    if isinstance(rows, ImageRows):
        x: object = (shape, digest_of(np.frombuffer(image_bytes(f), "u1") for f in rows.files))
    else:
        x = rows.x.reshape(-1, *shape)
    compute = partial(in_batches, apply, len(rows), batch_size, progress)
    return _cached(compute, cache, ["module", x, trial, *weights, *settings])


def in_batches(apply: Callable[[slice], Any], rows: int, size: int, progress: bool) -> np.ndarray:
    """What a user's module or function gives for each batch of the rows, flattened."""
    import torch

    parts: list[np.ndarray] = []
    with progress_bar(rows, progress) as bar, torch.no_grad():
        for start in range(0, rows, size):
            output, count = apply(slice(start, start + size)), min(size, rows - start)
            if isinstance(output, torch.Tensor):
                output = output.detach().float().cpu().numpy()
            if not isinstance(output, np.ndarray) or output.shape[:1] != (count,):
                raise InputError(
                    "module must give one tensor or array with a row for each input. "
                    "Wrap it in a module or function that picks that from its output."
                )
            parts.append(finite_features(output.reshape(count, -1).astype("f4"), "The module"))
            if parts[-1].shape[1] != parts[0].shape[1]:
                raise InputError(
                    f"module gave {parts[0].shape[1]:,} features for one batch and "
                    f"{parts[-1].shape[1]:,} for another. Pool its output to one length."
                )
            bar.update(count)
    return np.concatenate(parts)


def progress_bar(rows: int, shown: bool = True) -> tqdm:
    return tqdm(desc="Encoding", total=rows, unit="row", delay=2, leave=False, disable=not shown)


def finite_features(features: np.ndarray, maker: str) -> np.ndarray:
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
    path = Path(cache).expanduser() / f"{digest_of([_FORMAT_VERSION, *sources])}.npz"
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


def digest_of(sources: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for source in sources:
        if isinstance(source, np.ndarray):
            digest.update(f"{source.dtype}{source.shape}".encode())
            digest.update(np.ascontiguousarray(source).data)
        else:
            digest.update(f"{source!r}\0".encode())
    return digest.hexdigest()
