"""Finds each word's related words, in its own language and in the other.

The teachers and the alignment propose candidates. A logistic regression, which learns from the glossary what a true
synonym or translation looks like, rates them. The glossary then has the last word.
"""

from collections import defaultdict
from itertools import pairwise, permutations

import numpy as np
import torch
from scipy import optimize, sparse, special

import glossary
import teachers
from entries import Entries
from teachers import Floats, Integers
from vocabulary import STOP_WORDS

CANDIDATES = 24
KEPT_IN_LANGUAGE = 5
KEPT_ACROSS = 7
WEAKEST = 0.04

# The strength of a glossary pair, by whether it crosses languages. A meaning's first term is the full strength.
GLOSSARY_STRENGTH = {False: 0.7, True: 0.95}
LATER_TERM = 0.85

# The strength of the first word of a definition. Each later one has this share of the one before.
DEFINITION_STRENGTH = 0.4
LATER_IN_DEFINITION = 0.5

Relations = dict[int, dict[int, float]]


def word_vectors(model: str, entries: Entries, language: range) -> Floats:
    """Centred, because what all words of a language share says nothing about any. A defined word is read with its definition."""
    defined = {term: f"{term}: {', '.join(words)}" for term, words in glossary.definitions().items()}
    words = [entries.words[entry] for entry in language]
    vectors = teachers.embed(model, words) + teachers.embed(model, [defined.get(word, word) for word in words])
    return teachers.unit(vectors - vectors.mean(0))


def nearest(sources: Floats, targets: Floats, bias: Floats, count: int) -> tuple[Floats, Integers]:
    rows, columns = torch.tensor(sources).bfloat16(), torch.tensor(targets).bfloat16()
    found = [((part @ columns.T).float() + torch.tensor(bias).float()).topk(count) for part in rows.split(1024)]
    return torch.cat([top.values for top in found]).numpy(), torch.cat([top.indices for top in found]).numpy()


def row_tops(matrix: sparse.csr_array, count: int) -> Integers:
    """The columns of each row's largest values; -1 where it has too few."""
    tops = np.full((matrix.shape[0], count), -1)
    for row, (start, end) in enumerate(pairwise(matrix.indptr)):
        best = matrix.indices[start:end][np.argsort(-matrix.data[start:end])[:count]]
        tops[row, : len(best)] = best
    return tops


def candidates(entries: Entries, source: range, target: range, aligned: sparse.csr_array) -> tuple[Integers, Floats]:
    """For each source word, the entries that may relate to it, and the evidence for each."""
    models = [teachers.BILINGUAL]
    if source == target == entries.english:
        models += [teachers.ENGLISH, teachers.ENGLISH_LARGE]
    ours, theirs = (
        teachers.unit(np.hstack([word_vectors(model, entries, language) for model in models]))
        for language in (source, target)
    )
    # A word that is near everything is no evidence of anything.
    crowding = nearest(theirs, ours, np.zeros(len(source)), 10)[0].mean(1)
    costs = entries.costs[target]
    near = nearest(ours, theirs, -0.5 * crowding - 0.015 * costs, CANDIDATES)[1]
    by_alignment = row_tops((aligned + aligned.T).tocsr()[source.start : source.stop], 6)
    columns = np.hstack([near, np.where(by_alignment < 0, near[:, :1], by_alignment - target.start)])

    cosine = np.stack([np.einsum("ij,ij->i", ours, theirs[column]) for column in columns.T], 1)
    rows = np.broadcast_to(np.array(source)[:, None], columns.shape)
    found = columns + target.start
    forward, backward = (
        np.sqrt(aligned[a.ravel(), b.ravel()]).reshape(columns.shape) for a, b in ((rows, found), (found, rows))
    )
    best = np.where(found == rows, 0, cosine).max(1, keepdims=True)
    rank = np.log1p(np.argsort(np.argsort(-cosine, 1), 1))
    evidence = [cosine, best - cosine, rank, crowding[columns], costs[columns] / 10, forward, backward]
    if source == target == entries.chinese:
        letters = [set(word) for word in entries.words]
        overlap = np.vectorize(lambda a, b: len(letters[a] & letters[b]) / len(letters[a] | letters[b]))
        evidence.append(overlap(rows, found))
    return found, np.stack([*evidence, np.ones(columns.shape)], -1)


def logistic_weights(evidence: Floats, truth: Floats) -> Floats:
    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = evidence @ weights
        value = (np.logaddexp(0, logits) - truth * logits).sum() + 0.05 * weights @ weights
        return value, evidence.T @ (special.expit(logits) - truth) + 0.1 * weights

    return np.asarray(optimize.minimize(loss, np.zeros(evidence.shape[1]), jac=True, method="L-BFGS-B").x)


def written_relations(entries: Entries) -> Relations:
    written: Relations = defaultdict(dict)
    for terms in glossary.meanings():
        firsts = {term.isascii(): term for term in reversed(terms)}.values()
        for one, other in permutations(terms, 2):
            strength = GLOSSARY_STRENGTH[one.isascii() != other.isascii()] * (1 if other in firsts else LATER_TERM)
            relations, head = written[entries.ids[one]], entries.heads[entries.ids[other]]
            relations[head] = max(relations.get(head, 0), strength)
    return written


def defined_relations(entries: Entries, written: Relations) -> Relations:
    """From each defined term to the words of its definition and their Chinese. Jira has issues, but an issue is not Jira."""
    defined: Relations = defaultdict(dict)
    for term, words in glossary.definitions().items():
        for place, word in reversed(list(enumerate(words))):
            entry = entries.ids[word]
            chinese = [head for head in written.get(entry, {}) if head in entries.chinese][:2]
            strength = DEFINITION_STRENGTH * LATER_IN_DEFINITION**place
            defined[entries.ids[term]] |= dict.fromkeys([entries.heads[entry], *chinese], strength)
    return defined


def relate(entries: Entries, aligned: sparse.csr_array) -> Relations:
    """For each entry, the heads that relate to it, with a strength from 0 to 1."""
    heads, written = np.array(entries.heads), written_relations(entries)
    pairs = [pair for pair in glossary.opposites() if set(pair) <= entries.ids.keys()]
    barred = {(heads[entries.ids[one]], heads[entries.ids[other]]) for one, other in pairs}
    # Two words of one language are alike if they have the same translations.
    pivoted = (aligned @ aligned).tocsr()

    related: Relations = defaultdict(dict)
    for source in (entries.english, entries.chinese):
        for target in (entries.english, entries.chinese):
            found, evidence = candidates(entries, source, target, pivoted if source == target else aligned)
            taught = [
                (evidence[entry - source.start, at], heads[other] in relations)
                for entry, relations in written.items()
                if entry in source and any(head in target for head in relations)
                for other, at in zip(*np.unique(found[entry - source.start], return_index=True), strict=True)
                if heads[other] != heads[entry]
            ]
            chances = special.expit(evidence @ logistic_weights(*map(np.array, zip(*taught, strict=True))))
            for entry, others, strengths in zip(source, found.tolist(), chances.tolist(), strict=True):
                rated: dict[int, float] = {}
                for other, strength in sorted(zip(others, strengths, strict=True), key=lambda pair: -pair[1]):
                    head = entries.heads[other]
                    is_useful = head != heads[entry] and entries.words[other] not in STOP_WORDS
                    if strength >= WEAKEST and is_useful and (heads[entry], head) not in barred:
                        rated.setdefault(head, strength)
                related[entry].update(list(rated.items())[: KEPT_IN_LANGUAGE if source == target else KEPT_ACROSS])
    for entry, relations in [*written.items(), *defined_relations(entries, written).items()]:
        for head, strength in relations.items():
            if head != heads[entry]:
                related[entry][head] = max(strength, related[entry].get(head, 0))
    return {entry: relations for entry, relations in related.items() if entries.words[entry] not in STOP_WORDS}
