"""Runs a model with a Python library, and prints the same JSON as the `throughput` example.

Each peer gets its inputs sorted by length, in small batches, and one batch to warm up on.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

Model = Callable[[Sequence[Any]], Any]
BATCH = 8


def sentence_transformers(name: str, dtype: str) -> Model:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer(name, device="cpu", model_kwargs={"dtype": getattr(torch, dtype)})
    return lambda texts: model.encode(texts, batch_size=len(texts), convert_to_tensor=True).float().numpy()


def classifier(name: str) -> Any:
    """The judge's model gets its adapter."""
    from transformers import AutoModelForSequenceClassification

    sys.path.append(str(Path(__file__).parent.parent))
    from record_reference import ADAPTED, apply_adapter

    model = AutoModelForSequenceClassification.from_pretrained(name).float().eval()
    if name == ADAPTED:
        apply_adapter(model)
    return model


def probabilities(logits: Any) -> Any:
    """Those of contradiction, neutral and entailment. The adapter has four outputs, in another order."""
    weights = np.exp(logits)
    return (weights / weights.sum(axis=1, keepdims=True))[:, [1, 0, 3] if logits.shape[1] == 4 else [0, 1, 2]]


def transformers(name: str, dtype: str) -> Model:
    import torch
    from transformers import AutoTokenizer

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    tokenizer, model = AutoTokenizer.from_pretrained(name), classifier(name).to(getattr(torch, dtype))

    def classify(pairs: Sequence[Any]) -> Any:
        encoded = tokenizer([a for a, _ in pairs], [b for _, b in pairs], padding=True, return_tensors="pt")
        return probabilities(model(**encoded).logits.float().numpy())

    return classify


def onnx_runtime(name: str, graph: Path) -> Model:
    """Imports no torch, which would count against its memory."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options)
    tokenizer = plain_tokenizer(name)
    tokenizer.enable_padding(pad_id=0)

    def run(inputs: Sequence[Any]) -> Any:
        are_texts = isinstance(inputs[0], str)
        encoded = tokenizer.encode_batch([it if are_texts else tuple(it) for it in inputs])
        ids, mask = np.array([it.ids for it in encoded]), np.array([it.attention_mask for it in encoded])
        [output] = session.run(None, {"ids": ids, "mask": mask})
        return (output * mask[:, :, None].astype(np.float32)).sum(axis=1) if are_texts else probabilities(output)

    return run


def export(name: str, are_texts: bool, graph: Path) -> None:
    """Writes the graph, and beside it one whose products are quantised to int8."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    model = AutoModel.from_pretrained(name, attn_implementation="eager") if are_texts else classifier(name)
    forward = model.forward
    model.forward = lambda ids, mask: forward(input_ids=ids, attention_mask=mask)[0]
    sample = (torch.tensor([[5, 6, 7], [5, 6, 7]]), torch.tensor([[1, 1, 1], [1, 1, 0]]))
    names = ["ids", "mask", "output"]
    axes = {name: {0: "texts", 1: "tokens"} for name in names}
    torch.onnx.export(
        model, sample, graph, input_names=names[:2], output_names=names[2:], dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(graph, graph.with_suffix(".onnx-int8"), op_types_to_quantize=["MatMul"], per_channel=True)


def plain_tokenizer(name: str) -> Any:
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def token_counts(name: str, inputs: Sequence[Any]) -> list[int]:
    encoded = plain_tokenizer(name).encode_batch([it if isinstance(it, str) else tuple(it) for it in inputs])
    return [len(it.ids) for it in encoded]


def in_batches(model: Model, inputs: Sequence[Any], lengths: Sequence[int]) -> Any:
    order = np.argsort(lengths, kind="stable")
    batches = (order[start : start + BATCH] for start in range(0, len(order), BATCH))
    return np.concatenate([model([inputs[at] for at in batch]) for batch in batches])[np.argsort(order)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["export", "onnx", "onnx-int8", "bfloat16", "float32"])
    parser.add_argument("model")
    parser.add_argument("inputs", type=Path, help="a JSON list of texts, or of pairs of texts")
    args = parser.parse_args()
    graph, inputs = args.inputs.with_suffix(".onnx"), json.loads(args.inputs.read_bytes())
    if args.peer == "export":
        export(args.model, isinstance(inputs[0], str), graph)
        print(graph)
        return
    if args.peer.startswith("onnx"):
        model = onnx_runtime(args.model, graph.with_suffix(f".{args.peer}"))
    else:
        library = sentence_transformers if isinstance(inputs[0], str) else transformers
        model = library(args.model, args.peer)
    lengths = token_counts(args.model, inputs)
    model(inputs[:BATCH])
    clock, cpu = time.monotonic(), time.process_time()
    outputs = in_batches(model, inputs, lengths)
    times = {"seconds": time.monotonic() - clock, "cpu_seconds": time.process_time() - cpu}
    print(json.dumps({**times, "tokens": sum(lengths), "outputs": outputs.tolist()}))


if __name__ == "__main__":
    main()
