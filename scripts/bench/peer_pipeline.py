"""The usual way to look for conflicts in Python, as a peer for a whole check.

bart-large-mnli reads each requirement with its five nearest, in both directions. A pair is a conflict if
its similarity times its mean probability of contradiction passes a threshold.
"""

import argparse
import json
from pathlib import Path

import cpu
import numpy as np
from peer_model import in_batches, sentence_transformers, token_counts, transformers
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILER = "facebook/bart-large-mnli"
NEAREST = 5
# This threshold scored best on public labelled specifications.
THRESHOLD = 0.42


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specification", type=Path, help="what `reqclash read --format json` prints")
    args = parser.parse_args()
    rows = json.loads(args.specification.read_bytes())["requirements"]
    texts = [row["text"] for row in rows]

    embedder = sentence_transformers(EMBEDDER, "float32")
    embeddings = in_batches(embedder, texts, token_counts(EMBEDDER, texts))
    words = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    similarity = np.mean([cosine_similarity(embeddings), cosine_similarity(words)], axis=0)
    # This keeps a text from being its own neighbour.
    similarity = similarity - 2 * np.eye(len(texts))
    is_near = np.zeros_like(similarity, dtype=bool)
    np.put_along_axis(is_near, np.argsort(similarity)[:, -NEAREST:], True, axis=1)

    asked = np.nonzero(is_near | is_near.T)
    pairs = [(texts[a], texts[b]) for a, b in zip(*asked, strict=True)]
    # Where the CPU has no instruction for bf16, torch emulates it, slowly.
    entailer = transformers(ENTAILER, "bfloat16" if cpu.has("avx512_bf16") else "float32")
    contradiction = np.zeros_like(similarity)
    contradiction[asked] = in_batches(entailer, pairs, token_counts(ENTAILER, pairs))[:, 0]

    conflicts = np.argwhere(np.triu(similarity * (contradiction + contradiction.T) / 2 > THRESHOLD))
    findings = [{"verdict": "conflict", "a": rows[a], "b": rows[b]} for a, b in conflicts]
    print(json.dumps({"findings": findings, "counts": {"model_judged": len(pairs) // 2}}))


if __name__ == "__main__":
    main()
