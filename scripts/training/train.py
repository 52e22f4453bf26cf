"""Train one tagger on the example bank that it is to be stored in."""

import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
import torch
from muon import Muon
from network import LAYERS, Network
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from torch.optim.lr_scheduler import LambdaLR
from variation import Variation

from teliti_agent.memory.encoder import Encoder, load_encoder
from teliti_agent.memory.markup import Example, Mark, read_bank
from teliti_agent.memory.tagger import VALUES, Member, digest
from teliti_agent.memory.words import Words

BATCH, RATE, IGNORED = 16, 5.5e-3, -100
Names = dict[str, list[str]]


def values(mark: Mark) -> dict[str, str]:
    """`f:link:res.partner` teaches both a type and a model."""
    value, _, model = mark.value.partition(":")
    taught = {VALUES[mark.tag]: value, **({"model": model} if model else {})} if value else {}
    return taught | ({"owner": "sub" if mark.of_sub else "main"} if mark.tag == "f" else {})


def list_names(examples: Sequence[Example]) -> Names:
    marks = [mark for example in examples for mark in example.marks]
    counts = Counter(pair for mark in marks for pair in values(mark).items())
    counts.update(("intent", example.intent) for example in examples if example.intent)
    names = {head: sorted(v for (h, v), n in counts.items() if h == head and n > 2) for head, _ in counts}
    names.get("model", []).append("other")
    return {**names, "tag": sorted({mark.tag for mark in marks})}


def loss(network: Network, encoder: Encoder, names: Names, examples: Sequence[Example]) -> Tensor:
    requests = [Words.split(example.text) for example in examples]
    pieces = [encoder.pieces(words.spellings()) for words in requests]
    size, longest = max(len(words.bounds) for words in requests), max(len(ids) for ids, _ in pieces)
    pooling, tags = np.zeros((len(examples), size, longest), np.float32), np.full((len(examples), size), IGNORED)
    mirror = np.tile(np.arange(size), (len(examples), 1))
    spans: dict[str, list[tuple[int, int, int, int]]] = defaultdict(list)
    for row, (example, words, (ids, firsts)) in enumerate(zip(examples, requests, pieces, strict=True)):
        for word, (first, last) in enumerate(zip(firsts, [*firsts[1:], len(ids) - 1], strict=True)):
            pooling[row, word, first:last] = 1 / (last - first)
        tags[row, : len(firsts)] = 0
        mirror[row, : len(firsts)] = np.arange(len(firsts))[::-1]
        for mark in example.marks:
            inside = [i for i, (start, end) in enumerate(words.bounds) if start < mark.end and end > mark.start]
            tags[row, inside] = 2 + 2 * names["tag"].index(mark.tag)
            tags[row, inside[0]] -= 1
            for head, value in values(mark).items():
                known = names[head].index(value) if value in names[head] else len(names[head]) - 1
                spans[head].append((row, inside[0], inside[-1] + 1, known))

    embedded = pad_sequence([torch.from_numpy(encoder.embed(ids)) for ids, _ in pieces], batch_first=True)
    real = torch.arange(longest) < torch.tensor([len(ids) for ids, _ in pieces])[:, None]
    shapes = pad_sequence([torch.from_numpy(words.shapes()) for words in requests], batch_first=True)
    states = network(embedded, real, torch.from_numpy(pooling), shapes, torch.from_numpy(mirror))
    total = network.tag_loss(states, torch.from_numpy(tags))
    # A short example has few marks, and each must still count.
    per_batch = min(10, size / 5) * BATCH
    for head, found in spans.items():
        shares = torch.zeros(len(found), len(examples), size)
        for position, (row, first, last, _) in enumerate(found):
            shares[position, row, first:last] = 1 / (last - first)
        means = shares.flatten(1) @ states.flatten(0, 1)
        wanted = torch.tensor([known for *_, known in found])
        total += cross_entropy(network.heads[f"of_{head}"](means), wanted, reduction="sum") / per_batch
    if "intent" in names:
        peaks = states.masked_fill(torch.from_numpy(tags == IGNORED)[..., None], -torch.inf).amax(dim=1)
        wanted = torch.tensor([names["intent"].index(example.intent) for example in examples])
        total += cross_entropy(network.heads["of_intent"](peaks), wanted) / 3
    return total


@click.command()
@click.argument("target", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--seed", default=0)
@click.option("--epochs", default=10)
@click.option("--resume", is_flag=True, help="Start from the stored tagger, after adding to the bank.")
@click.option("--gentle", is_flag=True, help="With --resume: at half the rate, to settle after focused training.")
@click.option(
    "--focus", multiple=True, help="Files, as a pattern, for every epoch. Each takes a quarter of the others."
)
def train(target: Path, seed: int, epochs: int, resume: bool, gentle: bool, focus: tuple[str, ...]) -> None:
    torch.set_flush_denormal(True)  # They are slow, and the CRF's odds get that small.
    torch.manual_seed(seed)
    shuffler, encoder, bank = random.Random(seed), load_encoder(), digest(target.parent)
    files = sorted(target.parent.glob("*.txt"))
    focused = [file for file in files if not focus or any(map(file.match, focus))]
    always, others = list(read_bank(*focused)), list(read_bank(*(file for file in files if file not in focused)))
    shuffler.shuffle(others)
    examples = always + others
    names, variation = list_names(examples), Variation(examples, target.parent, seed)
    sizes = {head: len(listed) for head, listed in names.items()} | {"tag": 1 + 2 * len(names["tag"])}
    network, rate = Network(encoder, sizes), RATE / (4 if gentle else 2) if resume else RATE
    if resume:
        network.resume(load_file(target), Member(target).names, names)
    inner = {p for name, p in network.named_parameters() if p.ndim == 2 and not name.startswith(("heads", "moves"))}
    optimisers = [
        Muon([p for p in network.parameters() if p in inner], rate),
        torch.optim.AdamW([p for p in network.parameters() if p not in inner], 1.5 * rate, (0.9, 0.98), fused=True),
    ]
    steps = epochs * -(-(len(always) + len(others[::4])) // BATCH)
    schedules = [LambdaLR(each, lambda step: min((step + 1) / 40, 1 - step / steps)) for each in optimisers]
    for epoch in range(epochs):
        started = time.monotonic()
        # Requests of like length share a batch, so that little time goes into padding.
        varied = sorted(
            map(variation.vary, always + others[epoch % 4 :: 4]),
            key=lambda example: len(encoder.pieces(Words.split(example.text).spellings())[0]),
        )
        batches = [varied[start : start + BATCH] for start in range(0, len(varied), BATCH)]
        shuffler.shuffle(batches)
        total = 0.0
        for batch in batches:
            error = loss(network, encoder, names, batch)
            network.zero_grad()
            error.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            for each in *optimisers, *schedules:
                each.step()
            total += error.item()
        click.echo(f"epoch {epoch + 1}: loss {total / len(batches):.3f}, {time.monotonic() - started:.0f} s", err=True)
    about = json.dumps({"names": names, "layers": LAYERS, "bank": bank}, sort_keys=True)
    save_file(network.export(), target, {"about": about})


if __name__ == "__main__":
    train()
