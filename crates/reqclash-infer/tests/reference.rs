//! Real models, held to what the Python reference computed in `f32` (`scripts/record_reference.py`).
//!
//! The models are downloaded if the cache lacks them.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::LazyLock;

use reqclash_infer::{Embedder, Entailer, Entailment, Hub, ModelFiles, Precision, TooLong};
use serde::Deserialize;

const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";
const MPNET: &str = "sentence-transformers/all-mpnet-base-v2";
const BART: &str = "facebook/bart-large-mnli";

#[derive(Deserialize)]
struct Reference {
    texts: Vec<String>,
    embeddings: HashMap<String, Vec<Vec<f32>>>,
    pairs: Vec<(String, String)>,
    probabilities: HashMap<String, Vec<[f32; 3]>>,
}

static REFERENCE: LazyLock<Reference> =
    LazyLock::new(|| serde_json::from_str(include_str!("fixtures/reference.json")).unwrap());

fn texts() -> Vec<&'static str> {
    REFERENCE.texts.iter().map(String::as_str).collect()
}

fn pairs() -> Vec<(&'static str, &'static str)> {
    REFERENCE.pairs.iter().map(|(premise, hypothesis)| (premise.as_str(), hypothesis.as_str())).collect()
}

fn fetch(model: &str) -> ModelFiles {
    Hub::from_env().fetch(model, &|_| {}).unwrap_or_else(|error| panic!("{error}"))
}

fn precisions() -> Vec<Precision> {
    if Precision::Bf16.is_available() {
        return vec![Precision::Bf16, Precision::F32];
    }
    // Written past the test harness, which would hide `eprintln!` in a test that passes.
    io::stderr().write_all(b"SKIPPED in bf16: this CPU has no AVX-512 BF16\n").unwrap();
    vec![Precision::F32]
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn assert_embeds_like_the_reference(model: &str) {
    for precision in precisions() {
        let embedder = Embedder::load(&fetch(model), precision).unwrap();
        let vectors = embedder.embed(&texts()).unwrap();
        assert_eq!(vectors.len(), texts().len());
        let least = if precision == Precision::F32 { 0.999_99 } else { 0.999 };
        for (index, (vector, expected)) in vectors.iter().zip(&REFERENCE.embeddings[model]).enumerate() {
            let cosine = dot(vector, expected) / dot(expected, expected).sqrt();
            println!("{model} in {precision}, text {index}: cosine {cosine}");
            assert!(cosine >= least);
            assert!((dot(vector, vector) - 1.0).abs() < 1e-5);
            assert_eq!(vector.len(), embedder.dimensions());
        }
    }
}

#[test]
fn bert_embeds_like_the_reference() {
    assert_embeds_like_the_reference(MINILM);
}

#[test]
fn mpnet_embeds_like_the_reference() {
    assert_embeds_like_the_reference(MPNET);
}

#[test]
fn bart_classifies_like_the_reference() {
    for precision in precisions() {
        let results = Entailer::load(&fetch(BART), precision).unwrap().classify(&pairs()).unwrap();
        assert_eq!(results.len(), pairs().len());
        let tolerance = if precision == Precision::F32 { 0.001 } else { 0.02 };
        for (index, (result, expected)) in results.iter().zip(&REFERENCE.probabilities[BART]).enumerate() {
            let Entailment { contradiction, neutral, entailment } = result.unwrap();
            for (found, expected) in [contradiction, neutral, entailment].into_iter().zip(expected) {
                let gap = (found - expected).abs();
                println!("{BART} in {precision}, pair {index}: gap {gap}");
                assert!(gap <= tolerance);
            }
        }
    }
}

#[test]
fn a_vector_depends_on_neither_the_batch_nor_the_threads() {
    for model in [MINILM, MPNET] {
        for precision in precisions() {
            let embedder = Embedder::load(&fetch(model), precision).unwrap();
            let together = on_threads(3, || embedder.embed(&texts()).unwrap());
            let embed_alone = |text| embedder.embed(&[text]).unwrap().remove(0);
            let alone: Vec<_> = on_threads(1, || texts().into_iter().map(embed_alone).collect());
            assert!(together == alone, "{model} in {precision}");
        }
    }
}

#[test]
fn a_verdict_depends_on_neither_the_batch_nor_the_threads_nor_a_neighbour_that_is_too_long() {
    let endless = " valve".repeat(1020);
    let mut pairs = pairs()[..4].to_vec();
    pairs.insert(2, (&endless, " pump"));
    for precision in precisions() {
        let entailer = Entailer::load(&fetch(BART), precision).unwrap();
        let together = on_threads(3, || entailer.classify(&pairs).unwrap());
        let classify_alone = |pair: &_| entailer.classify(&[*pair]).unwrap()[0];
        let alone: Vec<_> = on_threads(1, || pairs.iter().map(classify_alone).collect());
        assert_eq!(together, alone, "in {precision}");
        assert_eq!(together[2], Err(TooLong { tokens: 1025, window: 1024 }));
        assert_eq!(together.iter().flatten().count(), 4);
    }
}

#[test]
fn any_number_of_phrases_keep_their_order() {
    let embedder = Embedder::load(&fetch(MINILM), Precision::best()).unwrap();
    let phrases = ["valve", "fuel pump", "door"];
    let expected = embedder.embed(&phrases).unwrap();
    for count in [0, 4200] {
        let many: Vec<&str> = phrases.into_iter().cycle().take(count).collect();
        assert!(embedder.embed(&many).unwrap().iter().eq(expected.iter().cycle().take(count)));
    }
}
