"""DeBERTa-v3 with a low-rank adapter (LoRA), written to train quickly on a CPU.

It computes what transformers does, except that it projects only the relative positions that a batch can use,
and computes only the first token in the last layer.
"""

import json
import math
from pathlib import Path

import torch
from pairs import LABELS
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

RANK = 16
# The update is SCALE * B @ A. A saved adapter has this factor multiplied into B.
SCALE = 2.0
# The lowest layers get no adapter, which saves their backward pass.
FROZEN_LAYERS = 3
ADAPTED = [
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]
# The entailment classes that each verdict's row of the classifier starts from.
STARTS_FROM = {
    "neutral": ["neutral"],
    "conflict": ["contradiction"],
    "mismatch": ["contradiction", "entailment"],
    "duplicate": ["entailment"],
}


class Deberta:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        self.base = weights = load_file(folder / "model.safetensors")
        layers = range(FROZEN_LAYERS, self.config["num_hidden_layers"])
        names = [f"deberta.encoder.layer.{layer}.{name}" for layer in layers for name in ADAPTED]
        self.adapter: dict[str, Tensor] = {}
        for name in [*names, "pooler.dense"]:
            outputs, inputs = weights[f"{name}.weight"].shape
            self.adapter[f"{name}.lora_A"] = torch.empty(RANK, inputs).uniform_(-1, 1) / math.sqrt(inputs)
            self.adapter[f"{name}.lora_B"] = torch.zeros(outputs, RANK)
        rows = [[self.config["label2id"][name] for name in STARTS_FROM[label]] for label in LABELS]
        for name in ("classifier.weight", "classifier.bias"):
            self.adapter[name] = torch.stack([weights[name][row].mean(0) for row in rows])
        for tensor in self.adapter.values():
            tensor.requires_grad_()

    def save(self, path: Path, base: str) -> None:
        scaled = {name: it * SCALE if name.endswith("lora_B") else it for name, it in self.adapter.items()}
        # One entry, since safetensors writes several in no fixed order.
        about = {"adapter": json.dumps({"base": base, "labels": LABELS})}
        save_file({name: it.detach().half() for name, it in scaled.items()}, path, about)

    def resume(self, path: Path) -> None:
        for name, tensor in load_file(path).items():
            self.adapter[name].data = tensor.float() / (SCALE if name.endswith("lora_B") else 1)

    def logits(self, tokens: Tensor) -> Tensor:
        """The score of each label, for rows of token ids that are padded with zeros."""
        length, layers = tokens.shape[1], self.config["num_hidden_layers"]
        mask = torch.where(tokens == 0, -1e4, 0.0)[:, None, :]
        states = self.norm("deberta.embeddings", self.base["deberta.embeddings.word_embeddings.weight"][tokens])
        positions = self.base["deberta.encoder.rel_embeddings.weight"][self.buckets(length)]
        positions = self.norm("deberta.encoder", positions)
        for layer in range(layers):
            name = f"deberta.encoder.layer.{layer}"
            kept = 1 if layer == layers - 1 else length
            attended = self.attend(f"{name}.attention.self", states, positions, mask)[:, :kept]
            states = states[:, :kept] + self.linear(f"{name}.attention.output.dense", attended)
            states = self.norm(f"{name}.attention.output", states)
            inner = functional.gelu(self.linear(f"{name}.intermediate.dense", states))
            states = self.norm(f"{name}.output", states + self.linear(f"{name}.output.dense", inner))
        pooled = functional.gelu(self.linear("pooler.dense", states[:, 0]))
        return functional.linear(pooled, self.adapter["classifier.weight"], self.adapter["classifier.bias"])

    def buckets(self, length: int) -> Tensor:
        """The row of the position table for each distance from `length - 1` down to `-length`."""
        span, farthest = self.config["position_buckets"], self.config["max_position_embeddings"] - 1
        distance, exact = torch.arange(length - 1, -length - 1, -1), span // 2
        far = (torch.log(distance.abs() / exact) / math.log(farthest / exact) * (exact - 1)).ceil() + exact
        return torch.where(distance.abs() <= exact, distance, far * distance.sign()).long() + span

    def attend(self, name: str, states: Tensor, positions: Tensor, mask: Tensor) -> Tensor:
        (batch, length, width), heads = states.shape, self.config["num_attention_heads"]

        def project(part: str, rows: Tensor) -> Tensor:
            projected = self.linear(f"{name}.{part}_proj", rows).view(-1, heads, width // heads)
            return projected.transpose(0, 1).contiguous()

        def by_distance(content: Tensor, table: Tensor) -> Tensor:
            """From a score for each token and distance, one for each two tokens."""
            scores = (content @ table.mT).view(heads, batch, length * 2 * length)
            shifted = scores[..., length - 1 : length - 1 + length * (2 * length - 1)]
            return shifted.unflatten(-1, (length, 2 * length - 1))[..., :length]

        queries, keys, values = (project(part, states) for part in ("query", "key", "value"))
        by_text = (heads, batch, length, -1)
        scores = queries.view(by_text) @ keys.view(by_text).mT
        scores = scores + by_distance(queries, project("key", positions))
        scores = scores + by_distance(keys, project("query", positions.flip(0).roll(-1, 0))).mT
        weights = torch.add(mask, scores, alpha=1 / math.sqrt(3 * width / heads)).softmax(-1)
        return (weights @ values.view(by_text)).permute(1, 2, 0, 3).reshape(batch, length, width)

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        outputs = functional.linear(rows, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        if f"{name}.lora_A" in self.adapter:
            down, up = (self.adapter[f"{name}.lora_{part}"] for part in "AB")
            outputs = outputs.addmm_(rows @ down.T, up.T, alpha=SCALE)
        return outputs.view(*inputs.shape[:-1], -1)

    def norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self.base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self.config["layer_norm_eps"])
