"""Embeds texts with the neural models that the lexicon imitates. Results are cached, since this is the slow step."""

import pickle

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from sources import CACHE

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
ENGLISH_LARGE = "sentence-transformers/all-mpnet-base-v2"
BILINGUAL = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"

BATCH = 256

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


def vocabulary_of(model: str) -> list[str]:
    """The model's tokens, the most common first."""
    ranks = AutoTokenizer.from_pretrained(model).get_vocab()
    return sorted(ranks, key=ranks.__getitem__)


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors / lengths


def embed(model: str, texts: list[str]) -> Floats:
    """One unit vector for each text."""
    path = CACHE / f"{model.split('/')[1]}.pickle"
    known: dict[str, Floats] = pickle.loads(path.read_bytes()) if path.exists() else {}
    if missing := sorted(set(texts) - known.keys()):
        print(f"{model}: embedding {len(missing)} texts", flush=True)
        tokenizer = AutoTokenizer.from_pretrained(model)
        network = AutoModel.from_pretrained(model, dtype=torch.bfloat16).eval()
        lengths = dict(zip(missing, map(len, tokenizer(missing)["input_ids"]), strict=True))
        missing.sort(key=lengths.__getitem__)
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            tokens = tokenizer(batch, padding=True, return_tensors="pt")
            with torch.inference_mode():
                means = (network(**tokens).last_hidden_state.float() * tokens["attention_mask"][..., None]).sum(1)
            known.update(zip(batch, unit(means.numpy()).astype(np.float16), strict=True))
        path.write_bytes(pickle.dumps(known))
    return np.stack([known[text] for text in texts]).astype(np.float32)
