"""Tiny encoders with random weights, in the formats of real ones, and data for them."""

import numpy as np
import pandas as pd
import torch
from PIL import Image

WIDTH = 16
WORDS = {"good": ("fine", "great", "lovely"), "bad": ("awful", "late", "lost")}
_SIZES = {
    "hidden_size": WIDTH,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 16,
    "initializer_range": 0.3,
}


def save_image_encoder(folder, kind="ViTForImageClassification", seed=0):
    import transformers

    maker = getattr(transformers, kind)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = maker(maker.config_class(image_size=16, patch_size=4, **_SIZES)).eval()
    model.save_pretrained(folder)
    transformers.ViTImageProcessorPil(size={"height": 16, "width": 16}).save_pretrained(folder)
    return model


def save_text_encoder(folder):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS["good"], *WORDS["bad"]]
    tokenizer = BertTokenizer({word: index for index, word in enumerate(words)})
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = BertModel(BertConfig(vocab_size=len(words), **_SIZES)).eval()
    model.embeddings.position_embeddings.weight.data /= 10  # so that the words count for more
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


def write_photos(folder, rows=60, side=24):
    """Noisy red, green and blue pictures as PERIOD/CLASS/IMAGE, and their manifest."""
    rng, lines = np.random.default_rng(0), []
    for row in range(rows):
        period, colour = 2 * row // rows, ("red", "green", "blue")[row % 3]
        path = folder / str(period) / colour / f"{row}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        pixels = rng.integers(60, size=(side, side + 6, 3)) + 190 * (np.arange(3) == row % 3)
        Image.fromarray(pixels.astype(np.uint8)).save(path)
        lines.append({"path": path.relative_to(folder).as_posix(), "colour": colour})
    pd.DataFrame(lines).to_csv(folder / "photos.csv", index=False)
    return folder / "photos.csv"


def messages(rows=120):
    rng = np.random.default_rng(0)
    moods = rng.choice([*WORDS], rows)
    texts = [" ".join(rng.choice(WORDS[mood], rng.integers(2, 9))) for mood in moods]
    return pd.DataFrame({"text": texts, "user": rng.choice(["ann", "bo"], rows), "mood": moods})
