"""Loads a pretrained network with its makers' library. A model's own code is never run."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from scl_moa.errors import InputError
from scl_moa.randomness import kept_generators

_INSTALL = "pip install 'scl-moa[pretrained]'"
_LIBRARIES = {
    "text": ("torch", "transformers", "tokenizers", "sentence-transformers"),
    "images": ("torch", "transformers", "pillow", "torchvision", "timm"),
}


class Network(NamedTuple):
    apply: Callable[[Sequence[Any], int], np.ndarray]
    """From texts or Pillow's images, and a batch size, to a row of features for each."""
    width: int


def locate(given: str) -> tuple[str, str]:
    """The name and revision of a folder, or of NAME or NAME@REVISION on the Hugging Face Hub."""
    folder = Path(given).expanduser()
    if given and folder.is_dir():
        return str(folder.resolve()), _digest(folder)
    _check_installed("huggingface_hub")
    from huggingface_hub import errors, hf_hub_download

    name, _, revision = given.partition("@")
    try:
        config = hf_hub_download(name, "config.json", revision=revision or None)
    except errors.LocalEntryNotFoundError:
        raise _not_downloaded(given) from None
    except (OSError, ValueError, errors.EntryNotFoundError) as error:
        raise InputError(
            f"The encoder {given!r} is no folder, and the Hugging Face Hub does not give it "
            f"({_gist(error)}). Give a name such as 'facebook/dinov2-small' or "
            "'sentence-transformers/all-MiniLM-L6-v2'. For a gated model, run `hf auth login`."
        ) from None
    return name, Path(config).parent.name


def libraries(reads: str) -> dict[str, str | None]:
    """The versions that the features depend on."""

    def installed(name: str) -> str | None:
        try:
            return version(name)
        except PackageNotFoundError:
            return None

    return {name: installed(name) for name in _LIBRARIES[reads]}


@lru_cache(2)
def load_network(name: str, revision: str, reads: str, device: str) -> Network:
    """:param reads: "text" or "images"."""
    _check_installed("sentence_transformers" if reads == "text" else "transformers")
    local = Path(name).is_absolute()
    if local and not (Path(name).is_dir() and _digest(Path(name)) == revision):
        raise InputError(
            f"The encoder's folder {name} is gone or has changed, so its features would not be "
            "those that were learned. Put the folder back as it was, or train again."
        )
    if not local:
        locate(f"{name}@{revision}")
    source = {"revision": None if local else revision, "trust_remote_code": False}
    try:
        with _quietly(), kept_generators():
            return (_text_network if reads == "text" else _image_network)(name, source, device)
    except InputError:
        raise
    except Exception as error:  # the libraries have no one type for this
        raise _unusable(name, reads, error) from error


def _text_network(name: str, source: dict[str, Any], device: str) -> Network:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device=device, model_kwargs={"dtype": "float32"}, **source)

    def apply(texts: Sequence[str], batch_size: int) -> np.ndarray:
        return np.asarray(model.encode([*texts], batch_size=batch_size, show_progress_bar=False))

    return _tried(apply, "A short text.", name)


def _image_network(name: str, source: dict[str, Any], device: str) -> Network:
    import torch
    from PIL import Image
    from transformers import AutoImageProcessor, AutoModel

    model, loading = AutoModel.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True, **source
    )
    processor = AutoImageProcessor.from_pretrained(name, **source)
    model.to(device).eval()
    # The library draws what a checkpoint lacks at random, such as the pooler of a ViT classifier.
    drawn = sorted(loading["missing_keys"])
    if needed := [key for key in drawn if not key.startswith("pooler.")]:
        raise InputError(f"The encoder {name!r} lacks the weights {needed[0]}. Choose another.")
    has_class_token = any(key.endswith("cls_token") for key, _ in model.named_parameters())

    def apply(images: Sequence[Any], batch_size: int) -> np.ndarray:
        pixels = processor([*images], return_tensors="pt").to(device)
        with torch.inference_mode():
            output = getattr(model, "get_image_features", model)(**pixels)
        pooled = None if drawn else output.get("pooler_output")
        if pooled is None and not has_class_token:
            raise InputError(
                f"The encoder {name!r} has neither a pooled output nor a class token. Choose "
                "another, or give features() a function that pools its output."
            )
        features = output.last_hidden_state[:, 0] if pooled is None else pooled
        return features.flatten(1).cpu().numpy()

    return _tried(apply, Image.radial_gradient("L").convert("RGB"), name)


def _tried(apply: Callable[[Sequence[Any], int], np.ndarray], example: Any, name: str) -> Network:
    features = apply([example], 1)
    if not np.allclose(features, apply([example], 1), 1e-3, 1e-4):
        raise InputError(
            f"The encoder {name!r} gives other features each time, as one that masks its input "
            "does. Choose another."
        )
    return Network(apply, features.shape[1])


def _check_installed(module: str) -> None:
    if not find_spec(module):
        raise InputError(f"An encoder needs {module}, which is not installed. Run: {_INSTALL}")


def _not_downloaded(name: str) -> InputError:
    return InputError(
        f"The encoder {name!r} is not on this machine, and the Hugging Face Hub cannot be reached. "
        "Go online once, without HF_HUB_OFFLINE; or copy Hugging Face's cache here from a machine "
        "that has used it; or give the folder of a downloaded model. Check the name too, which "
        "includes its owner, as in 'facebook/dinov2-small'."
    )


def _unusable(name: str, reads: str, error: Exception) -> InputError:
    causes: list[BaseException] = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    said = " ".join(f"{type(cause).__name__}: {cause}" for cause in causes)
    if "trust_remote_code" in said:
        return InputError(
            f"The encoder {name!r} comes with code of its own, which is never run. Choose another, "
            "or load it yourself and give features() a function."
        )
    if "LocalEntryNotFoundError" in said:
        return _not_downloaded(name)
    if isinstance(error, ImportError):
        return InputError(
            f"The encoder {name!r} needs a library that is missing or broken "
            f"({_gist(causes[-1])}). Run: {_INSTALL}. Take torch and torchvision from one index."
        )
    return InputError(
        f"Cannot encode {reads} with {name!r} ({_gist(error)}). Give a model for {reads}, in the "
        f"format of {'sentence-transformers' if reads == 'text' else 'timm'} or transformers."
    )


def _gist(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200].rstrip(". ") or type(error).__name__


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file()):
        if not any(part.startswith(".") for part in file.parts):
            with (folder / file).open("rb") as content:
                digest.update(file.as_posix().encode())
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


@contextmanager
def _quietly() -> Iterator[None]:
    """Without its bar, and its report of the weights that a classifier's head leaves unused."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, given: bar(*args, **given | {"disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
