"""Gives each word a vector, such that the sum over a text's words points where the teacher puts that text.

A vector's length is the word's importance. English is fitted first; Chinese starts from its English translations.
"""

import numpy as np
import torch

import teachers
from entries import Entries
from related import Relations, word_vectors
from sources import Text
from teachers import Floats

DIMENSIONS = 128
EPOCHS = 4
BATCH = 4096

# How far the axes are evened out, from 0 to 0.5. The broadest say little about which tool is meant.
WHITENING = 0.25

# How strongly a word keeps its first direction and length. One that few texts use barely moves.
DIRECTION_PRIOR = 0.15
LENGTH_PRIOR = 0.15


def ridge(inputs: Floats, outputs: Floats) -> Floats:
    return np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1], dtype=np.float32), inputs.T @ outputs)


def length_by_rarity(costs: Floats) -> Floats:
    return 1e-3 / (1e-3 + np.exp(-costs))


def fit(start: Floats, bags: list[list[int]], targets: Floats) -> Floats:
    """Moves the vectors in `start` until each bag's sum has the direction of its target."""
    torch.manual_seed(0)
    first, goals = torch.tensor(start, dtype=torch.float32), torch.tensor(targets, dtype=torch.float32)
    turn = torch.zeros_like(first, requires_grad=True)
    stretch = torch.zeros(len(first), 1, requires_grad=True)

    def vectors() -> torch.Tensor:
        return (first + turn * first.norm(dim=1, keepdim=True)) * stretch.exp()

    optimizer = torch.optim.Adam([{"params": [turn], "lr": 0.01}, {"params": [stretch], "lr": 0.04}])
    usable = torch.tensor([at for at, bag in enumerate(bags) if bag])
    batches = [batch for _ in range(EPOCHS) for batch in usable[torch.randperm(len(usable))].split(BATCH)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, len(batches))
    for batch in batches:
        chosen = [bags[at] for at in batch.tolist()]
        words = torch.tensor([word for bag in chosen for word in bag])
        offsets = torch.tensor([0, *map(len, chosen[:-1])]).cumsum(0)
        sums = torch.nn.functional.embedding_bag(words, vectors(), offsets, mode="sum")
        drift = DIRECTION_PRIOR * turn.square().sum() + LENGTH_PRIOR * stretch.square().sum()
        loss = (1 - torch.cosine_similarity(sums, goals[batch])).mean() + drift / len(usable)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return np.asarray(vectors().detach())


def chinese_start(entries: Entries, english: Floats, related: Relations) -> Floats:
    """Each word's translations, as far as they are trusted; for the rest, where the bilingual teacher places it."""
    bridge = ridge(word_vectors(teachers.BILINGUAL, entries, entries.english), teachers.unit(english))
    placed = teachers.unit(word_vectors(teachers.BILINGUAL, entries, entries.chinese) @ bridge)
    lengths = np.linalg.norm(english, axis=1)
    usual_lengths = 0.7 * np.median(lengths) * length_by_rarity(entries.costs[entries.chinese])
    start = []
    for entry, direction, usual_length in zip(entries.chinese, placed, usual_lengths, strict=True):
        translations = {other: s for other, s in related.get(entry, {}).items() if other in entries.english}
        others, strengths = list(translations), np.array(list(translations.values()))
        length = (0.3 * usual_length + strengths @ lengths[others]) / (0.3 + strengths.sum())
        start.append(length * teachers.unit(0.6 * direction + strengths @ teachers.unit(english[others])))
    return np.array(start)


def learn(entries: Entries, texts: list[Text], related: Relations) -> Floats:
    """One vector for each entry."""
    words = word_vectors(teachers.ENGLISH, entries, entries.english)
    large = word_vectors(teachers.ENGLISH_LARGE, entries, entries.english)
    words = teachers.unit(words + teachers.unit(large @ ridge(large, words)))
    sentences = teachers.embed(teachers.ENGLISH, [text.english for text in texts])
    sentences -= sentences.mean(0)
    spread = sentences.T @ sentences / len(sentences) + words.T @ words / len(words)
    variances, directions = np.linalg.eigh(spread)
    axes = directions[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** WHITENING
    targets = sentences @ axes

    start = teachers.unit(words @ axes) * length_by_rarity(entries.costs[entries.english])[:, None]
    english = fit(start, [entries.of_english(text.english) for text in texts], targets)
    bags = [[entry - len(english) for entry in entries.of_chinese(text.chinese)] for text in texts]
    return np.vstack([english, fit(chinese_start(entries, english, related), bags, targets)])
