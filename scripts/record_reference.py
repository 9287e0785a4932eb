"""Record what the Python reference computes, for the tests of reqclash-infer.

Needs torch, transformers and sentence-transformers. Run it with no arguments
after changing the adapter, or the sentences or models below; it rewrites the fixture.
"""

import json
import math
from pathlib import Path
from typing import TypedDict

import sentence_transformers
import torch
import transformers
from safetensors.torch import load_file

CRATE = Path(__file__).resolve().parent.parent / "crates/reqclash-infer"
FIXTURE = CRATE / "tests/fixtures/reference.json"
ADAPTER = CRATE / "data/adapter.safetensors"

EMBEDDERS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
]
ADAPTED = "cross-encoder/nli-deberta-v3-base"
ENTAILERS = [ADAPTED, "cross-encoder/nli-deberta-v3-xsmall", "facebook/bart-large-mnli"]
GENERATORS = ["google/flan-t5-small", "google/flan-t5-base"]

# Long enough to reach every bucket of MPNet's position bias, short enough for one window.
LONG = (
    "When the ground station has been silent for more than ninety seconds, the flight "
    "computer shall stop the survey, stow the camera, climb to the safe altitude stored "
    "in the mission plan, and fly back along its recorded track; if the battery then "
    "holds less than a quarter of its charge, or the wind estimate exceeds twelve metres "
    "per second, it shall instead choose the nearest landing site from the approved "
    "list, announce that choice on the emergency channel every five seconds, switch on "
    "the strobe, descend no faster than two metres per second, disarm the motors within "
    "one second of touchdown, write the last ten minutes of telemetry to non-volatile "
    "memory, and refuse every command to take off again until a technician has inspected "
    "the airframe and cleared the fault with the maintenance key."
)

# Longer than either embedder's window, with an end unlike its beginning.
OVERLONG = " ".join(
    [LONG]
    + [
        f"Invoice form {number} shall show the tax rate and the customer's address."
        for number in range(20)
    ]
)

TEXTS = [
    "",
    "brake",
    "cabin pressure sensor",
    "The pump shall stop within 500 ms of a leak alarm.",
    "Die Tür muss bei −20 °C in ≤ 3 s öffnen; the naïve café display shows 温度 in µm.",
    "The parser shall treat </s>, <mask>, [SEP] and [CLS] as ordinary text.",
    LONG,
    OVERLONG,
]

PAIRS = [
    ("The door shall stay locked in flight.", "The door shall be open in flight."),
    ("The pump shall stop within 2 s.", "The pump shall stop in at most 2000 ms."),
    ("The pump shall stop within 2 s.", "The pump shall stop within 5 s."),
    ("The log shall be encrypted.", "The display shall show the time."),
    ("On Enable, the heater shall start.", "On Disable, the heater shall stop."),
    ("Operators may export reports.", "Only administrators shall export reports."),
    ("The hull shall be grey.", "The hull should be painted."),
    ("The café door shall open at −20 °C.", "The Tür shall work in the cold (≤ 0 °C)."),
    ("The parser shall drop </s> and <mask>.", "The parser shall keep <s> and <pad>."),
    ("", "The valve shall close."),
    (LONG, "The aircraft shall continue the survey when the link is lost."),
]

# Each prompt comes with the most tokens that its reply may have.
PROMPTS = [
    ("Premise: The door is locked.\nHypothesis: The door is open.\nIs it true?\n", 8),
    ("Can a pump both run and stand still? Let's think step by step.", 24),
    ("Translate to German: The door shall close at −20 °C.", 24),
    ("Repeat: the parser drops </s>, <pad> and <extra_id_0>.", 8),
    ("", 4),
    (f"{LONG} Does the aircraft go on with the survey?", 8),
]

OPTIONS = ["yes", "no", "it is not possible to tell"]


class Reply(TypedDict):
    """A generator's output for one prompt."""

    text: str
    is_complete: bool
    tokens_in: int
    tokens_out: int
    probabilities: list[float]


def embed(model: sentence_transformers.SentenceTransformer, text: str) -> list[float]:
    """Embed with special tokens read as text, and a long text in equal parts."""
    tokenizer, window = model.tokenizer, model.max_seq_length
    assert window is not None
    opening, *words, closing = tokenizer(text, split_special_tokens=True)["input_ids"]
    count = max(1, math.ceil(len(words) / (window - 2)))
    length = math.ceil(len(words) / count)
    total = torch.zeros(1)
    for part in range(count):
        ids = torch.tensor([[opening, *words[part * length :][:length], closing]])
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        total = total + model[1](model[0](features))["sentence_embedding"][0]
    vector = total / total.norm()
    if count == 1 and "</s>" not in text:
        usual = model.encode(text, convert_to_tensor=True, normalize_embeddings=True)
        torch.testing.assert_close(vector, usual)
    return list(vector.tolist())


def record_embedder(name: str) -> list[list[int]]:
    """Each text's vector, in whole ten-thousandths."""
    model = sentence_transformers.SentenceTransformer(name, device="cpu").float().eval()
    return [[round(value * 10_000) for value in embed(model, text)] for text in TEXTS]


def apply_adapter(model: torch.nn.Module) -> None:
    """Add the adapter's low-rank updates to the weights, and take its classifier."""
    adapter = {name: tensor.float() for name, tensor in load_file(ADAPTER).items()}
    for name, tensor in adapter.items():
        layer, _, part = name.rpartition(".")
        if part == "lora_B":
            update = tensor @ adapter[f"{layer}.lora_A"]
            model.get_parameter(f"{layer}.weight").data += update
        elif part != "lora_A":
            model.get_parameter(name).data = tensor


def record_entailer(name: str) -> list[list[float]]:
    """Each pair's probabilities of contradiction, neutral, entailment and mismatch."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    classifier = transformers.AutoModelForSequenceClassification
    model = classifier.from_pretrained(name).float().eval()
    labels = ["contradiction", "neutral", "entailment"]
    order = [model.config.label2id[label] for label in labels]
    if name == ADAPTED:
        apply_adapter(model)
        # Its outputs are neutral, conflict, mismatch and duplicate.
        order = [1, 0, 3, 2]
    rows = []
    for premise, hypothesis in PAIRS:
        inputs = tokenizer(
            [premise], [hypothesis], split_special_tokens=True, return_tensors="pt"
        )
        probabilities = model(**inputs).logits[0].softmax(-1)[order]
        rows.append([round(value, 5) for value in probabilities.tolist()])
    return rows


def record_generator(name: str) -> list[Reply]:
    """Each prompt's greedy reply, and the probability of each option as its reply."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).float().eval()

    def encode(text: str) -> torch.Tensor:
        # T5 finds its special tokens in spite of `split_special_tokens`. As text, their
        # "<" is an unknown character, so another unknown one can stand in for it.
        return torch.tensor([tokenizer(text.replace("<", "{"))["input_ids"]])

    assert all(tokenizer.unk_token_id in tokenizer(c)["input_ids"] for c in "<{")
    options = [encode(option) for option in OPTIONS]
    replies = []
    for prompt, limit in PROMPTS:
        ids = encode(prompt)
        reply = model.generate(ids, max_new_tokens=limit, do_sample=False)[0, 1:]
        losses = [model(ids, labels=option).loss * option.numel() for option in options]
        probabilities = torch.stack(losses).neg().softmax(-1)
        text = tokenizer.decode(
            reply, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        replies.append(
            Reply(
                text=str(text).strip(),
                is_complete=bool(reply[-1] == tokenizer.eos_token_id),
                tokens_in=ids.numel(),
                tokens_out=reply.numel(),
                probabilities=[round(value, 5) for value in probabilities.tolist()],
            )
        )
    return replies


def main() -> None:
    libraries = (torch, transformers, sentence_transformers)
    with torch.inference_mode():
        fixture = {
            "recorded_with": {lib.__name__: lib.__version__ for lib in libraries},
            "texts": TEXTS,
            "embeddings": {name: record_embedder(name) for name in EMBEDDERS},
            "pairs": PAIRS,
            "probabilities": {name: record_entailer(name) for name in ENTAILERS},
            "prompts": PROMPTS,
            "options": OPTIONS,
            "replies": {name: record_generator(name) for name in GENERATORS},
        }
    entries = (
        f'"{key}":{json.dumps(value, ensure_ascii=False, separators=(",", ":"))}'
        for key, value in fixture.items()
    )
    FIXTURE.write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
