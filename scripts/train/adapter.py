#!/usr/bin/env python3
"""Trains the judge's adapter on benchmark/training.

    pip install torch safetensors tokenizers huggingface_hub
    scripts/train/adapter.py DOCUMENTS WORK

DOCUMENTS holds the real documents that sources.csv lists. Each stage leaves its adapter in WORK, and is skipped
if that is there already. The last one is the judge's.
Copy it to crates/reqclash-infer/data/adapter.safetensors.
"""

import argparse
import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import pairs
import torch
from deberta import Deberta
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

BASE = "cross-encoder/nli-deberta-v3-base"
REVISION = "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
SEED = 1
BATCH = 16
WARM_UP_STEPS = 40
# Longer pairs are rare, and slow to train on.
MAX_TOKENS = 192
# Some labels are wrong or arguable, so the model should not become certain.
LABEL_SMOOTHING = 0.02


@dataclass(frozen=True)
class Stage:
    """One pass over some pairs. The learning rate falls from the first to the second."""

    # Where the pass starts and stops in each folder's shuffled pairs, in percent. Past 100 it starts again.
    spans: dict[str, tuple[int, int]]
    rates: tuple[float, float]

    def chosen(self, documents: Path) -> Iterator[pairs.Pair]:
        for name, span in self.spans.items():
            found = pairs.load([name], documents)
            random.Random(SEED).shuffle(found)
            yield from islice(cycle(found), *(len(found) * percent // 100 for percent in span))


# The pairs of `round-1`, `round-2` and `round-3` are mistakes of the first, the third and the sixth stage.
STAGES = [
    Stage({"real": (0, 40), "invented": (0, 40)}, (6e-4, 5e-4)),
    Stage({"real": (40, 62), "invented": (40, 62), "written": (0, 100)}, (5e-4, 3.5e-4)),
    Stage({"real": (62, 100), "invented": (62, 100), "round-1": (0, 100)}, (4e-4, 2e-4)),
    Stage({"invented": (0, 15), "written": (0, 70)}, (2.5e-4, 1.5e-4)),
    Stage(
        {"real": (0, 12), "invented": (15, 38), "written": (70, 100), "round-1": (0, 60), "round-2": (0, 150)},
        (2e-4, 0),
    ),
    Stage({"real": (12, 45), "invented": (38, 70), "written": (0, 40), "round-1": (60, 80)}, (5e-4, 4.5e-4)),
    Stage({"real": (45, 65), "invented": (70, 85), "errata": (0, 70), "distant": (0, 70)}, (4.5e-4, 2.5e-4)),
    Stage(
        {
            "real": (65, 72),
            "errata": (70, 100),
            "distant": (70, 100),
            "round-1": (80, 130),
            "round-2": (50, 150),
            "round-3": (0, 150),
        },
        (2.5e-4, 0),
    ),
]

Batch = tuple[Tensor, Tensor]


def batches(chosen: Iterable[pairs.Pair], tokenizer: Tokenizer, chance: random.Random) -> list[Batch]:
    """Each pair once, in either order. A batch holds pairs of about one length."""
    rows = []
    for pair in chosen:
        first, second = chance.sample([pair.anchor, pair.other], 2)
        tokens = tokenizer.encode(first.beside(second), second.beside(first)).ids
        if len(tokens) <= MAX_TOKENS:
            rows.append((tokens, pairs.LABELS.index(pair.label)))
    chance.shuffle(rows)
    rows.sort(key=lambda row: len(row[0]))
    result = []
    for start in range(0, len(rows), BATCH):
        texts, labels = zip(*rows[start : start + BATCH], strict=True)
        length = len(texts[-1])
        result.append((torch.tensor([it + [0] * (length - len(it)) for it in texts]), torch.tensor(labels)))
    chance.shuffle(result)
    return result


def train(model: Deberta, work: list[Batch], rates: tuple[float, float]) -> None:
    optimiser = torch.optim.AdamW(model.adapter.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    losses, started = [], time.process_time()
    for step, (tokens, labels) in enumerate(work, 1):
        rate = rates[0] + (rates[1] - rates[0]) * step / len(work)
        optimiser.param_groups[0]["lr"] = rate * min(1, step / WARM_UP_STEPS)
        loss = functional.cross_entropy(model.logits(tokens), labels, label_smoothing=LABEL_SMOOTHING)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.adapter.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 50 == 0 or step == len(work):
            minutes = (time.process_time() - started) / 60
            print(f"step {step} of {len(work)}: loss {sum(losses) / len(losses):.3f}, {minutes:.0f} CPU min")
            losses.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    folder = Path(snapshot_download(BASE, revision=REVISION, allow_patterns=["*.json", "model.safetensors"]))
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    torch.manual_seed(SEED)
    model = Deberta(folder)
    for number, stage in enumerate(STAGES, 1):
        path = args.work / f"stage-{number}.safetensors"
        if not path.exists():
            work = batches(stage.chosen(args.documents), tokenizer, random.Random(SEED + number))
            train(model, work, stage.rates)
            model.save(path, f"{BASE}@{REVISION}")
        model.resume(path)
        print(path)


if __name__ == "__main__":
    main()
