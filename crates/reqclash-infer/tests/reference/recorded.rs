//! What the Python reference computed in `f32` (`scripts/record_reference.py`), and how close to come.
//!
//! The library's unit tests include this file too, to hold emulated bf16 to the same record.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Embedder, Entailer, Entailment, Generation, Generator, Hub, ModelFiles, Precision};

pub(crate) const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub(crate) const MPNET: &str = "sentence-transformers/all-mpnet-base-v2";
/// It gets the shipped adapter.
pub(crate) const DEBERTA: &str = "cross-encoder/nli-deberta-v3-base";
pub(crate) const BART: &str = "facebook/bart-large-mnli";
pub(crate) const FLAN_SMALL: &str = "google/flan-t5-small";

#[derive(Deserialize)]
struct Reference {
    texts: Vec<String>,
    embeddings: HashMap<String, Vec<Vec<f32>>>,
    pairs: Vec<(String, String)>,
    probabilities: HashMap<String, Vec<Vec<f32>>>,
    prompts: Vec<(String, usize)>,
    options: Vec<String>,
    replies: HashMap<String, Vec<Reply>>,
}

#[derive(Deserialize)]
struct Reply {
    text: String,
    is_complete: bool,
    tokens_in: usize,
    tokens_out: usize,
    probabilities: Vec<f32>,
}

static REFERENCE: LazyLock<Reference> =
    LazyLock::new(|| serde_json::from_str(include_str!("../fixtures/reference.json")).unwrap());

pub(crate) fn texts() -> Vec<&'static str> {
    REFERENCE.texts.iter().map(String::as_str).collect()
}

pub(crate) fn pairs() -> Vec<(&'static str, &'static str)> {
    REFERENCE.pairs.iter().map(|(premise, hypothesis)| (premise.as_str(), hypothesis.as_str())).collect()
}

pub(crate) fn prompts() -> Vec<&'static str> {
    REFERENCE.prompts.iter().map(|(prompt, _)| prompt.as_str()).collect()
}

pub(crate) fn options() -> Vec<&'static str> {
    REFERENCE.options.iter().map(String::as_str).collect()
}

pub(crate) fn fetch(model: &str) -> ModelFiles {
    Hub::from_env().fetch(model, &|_| {}).unwrap_or_else(|error| panic!("{error}"))
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Checks the first `count` texts.
pub(crate) fn assert_embeds_like_the_reference(files: &ModelFiles, precision: Precision, count: usize) {
    let (model, embedder) = (files.name(), Embedder::load(files, precision).unwrap());
    let vectors = embedder.embed(&texts()[..count]).unwrap();
    assert_eq!((vectors.len(), texts().len()), (count, REFERENCE.embeddings[model].len()));
    for (index, (vector, expected)) in vectors.iter().zip(&REFERENCE.embeddings[model]).enumerate() {
        let least = match precision {
            Precision::F32 => 0.999_99,
            // Rounding errors average out over a text's tokens, and this one has none of its own.
            Precision::Int8 if REFERENCE.texts[index].is_empty() => 0.997,
            Precision::Int8 | Precision::Bf16 => 0.999,
        };
        let cosine = dot(vector, expected) / dot(expected, expected).sqrt();
        println!("{model} in {precision}, text {index}: cosine {cosine}");
        assert!(cosine >= least);
        assert!((dot(vector, vector) - 1.0).abs() < 1e-5);
        assert_eq!(vector.len(), embedder.dimensions());
    }
}

/// Checks the first `count` pairs.
pub(crate) fn assert_classifies_like_the_reference(files: &ModelFiles, precision: Precision, count: usize) {
    let (model, entailer) = (files.name(), Entailer::load(files, precision).unwrap());
    let results = entailer.classify(&pairs()[..count]).unwrap();
    assert_eq!((results.len(), pairs().len()), (count, REFERENCE.probabilities[model].len()));
    let tolerance = match precision {
        Precision::F32 => 0.001,
        Precision::Bf16 => 0.02,
        // Rounding errors add up over its 24 layers, and show most where it is undecided.
        Precision::Int8 if model == BART => 0.1,
        Precision::Int8 => 0.05,
    };
    for (index, (result, expected)) in results.iter().zip(&REFERENCE.probabilities[model]).enumerate() {
        let Entailment { contradiction, neutral, entailment, mismatch } = result.unwrap();
        for (found, expected) in [contradiction, neutral, entailment, mismatch].into_iter().zip(expected) {
            let gap = (found - expected).abs();
            println!("{model} in {precision}, pair {index}: gap {gap}");
            assert!(gap <= tolerance);
        }
    }
}

/// Checks the first `count` prompts. In bf16 a near tie may fall the other way and change all that
/// follows, so only the first tokens of a reply are compared.
pub(crate) fn assert_replies_like_the_reference(files: &ModelFiles, precision: Precision, count: usize) {
    let (model, generator) = (files.name(), Generator::load(files, precision).unwrap());
    let (prompts, replies) = (&prompts()[..count], &REFERENCE.replies[model][..count]);
    let choices = generator.choose(prompts, &options()).unwrap();
    let tolerance = if precision == Precision::F32 { 0.001 } else { 0.02 };
    for (index, reply) in replies.iter().enumerate() {
        let choice = choices[index].as_ref().unwrap();
        assert_eq!((choice.tokens_in, choice.probabilities.len()), (reply.tokens_in, options().len()));
        for (found, expected) in choice.probabilities.iter().zip(&reply.probabilities) {
            let gap = (found - expected).abs();
            println!("{model} in {precision}, prompt {index}: gap {gap}");
            assert!(gap <= tolerance);
        }

        let generate = |limit| generator.generate(&[prompts[index]], limit).unwrap().remove(0).unwrap();
        let &Reply { ref text, is_complete, tokens_in, tokens_out, .. } = reply;
        if precision == Precision::F32 {
            let expected = Generation { text: text.clone(), is_complete, tokens_in, tokens_out };
            assert_eq!(generate(REFERENCE.prompts[index].1), expected);
        } else {
            let found = generate(3);
            assert!(text.starts_with(&found.text), "{found:?} does not begin {text:?}");
            assert_eq!((found.tokens_out, found.text.is_empty()), (tokens_out.min(3), text.is_empty()));
        }
    }
}
