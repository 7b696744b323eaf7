"""Writes the file that `src/search/lexicon/file.rs` reads and documents."""

import struct
import zlib

import numpy as np
from scipy import stats

import traditional
from entries import Entries
from related import Relations
from teachers import Floats, Integers
from vocabulary import CHINESE_WORD

MAGIC = b"LZTLEX01"

# Four bits cover this many times a vector's root mean square, each way.
CLIP = 2.6


def spellings(entries: Entries) -> dict[str, int]:
    """Every entry's spellings, the stems, and Taiwan's own words where those mean nothing else."""
    return (
        entries.ids
        | entries.stems
        | {
            word: entries.ids[mainland]
            for word, mainland in traditional.taiwanese_terms().items()
            if CHINESE_WORD.fullmatch(word) and mainland in entries.ids and word not in entries.ids
        }
    )


def nibbles(vectors: Floats) -> Integers:
    """Directions only. A random rotation first spreads each vector evenly, so that one step size suits every axis."""
    rotated = vectors @ stats.ortho_group.rvs(vectors.shape[1], random_state=0)
    steps = rotated / np.sqrt((rotated**2).mean(1, keepdims=True)) * 7.5 / CLIP
    low, high = np.hsplit(np.clip(np.round(steps + 7.5), 0, 15).astype(np.uint8), 2)
    return np.asarray(low | high << 4)


def to_byte(values: Floats) -> Integers:
    return np.clip(np.round(values), 1, 255).astype(np.uint8)


def pack(entries: Entries, vectors: Floats, related: Relations) -> bytes:
    ids = spellings(entries)
    lists = [sorted(related.get(entry, {}).items(), key=lambda pair: -pair[1]) for entry in range(len(vectors))]
    lengths = np.linalg.norm(vectors, axis=1)
    records = zip(
        entries.heads,
        to_byte(entries.costs * 10),
        to_byte(lengths / np.median(lengths) * 100),
        map(len, lists),
        strict=True,
    )
    sections = [
        "".join(old + new for old, new in traditional.CHARACTERS.items()).encode(),
        "\n".join(ids).encode(),
        struct.pack(f"<{len(ids)}H", *ids.values()),
        b"".join(struct.pack("<HBBB", *record) for record in records),
        b"".join(struct.pack("<HB", head, round(strength * 255)) for pairs in lists for head, strength in pairs),
        nibbles(vectors).tobytes(),
    ]
    body = b"".join(struct.pack("<I", len(section)) + section for section in sections)
    return MAGIC + struct.pack("<I", zlib.crc32(body)) + body
