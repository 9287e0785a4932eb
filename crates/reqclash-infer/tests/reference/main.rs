//! Real models, held to what the Python reference computed in `f32` (`scripts/record_reference.py`).
//!
//! The models are downloaded if the cache lacks them. The tests in this file need only the two default ones.

mod hardware;
mod other_models;
mod recorded;

use recorded::{DEBERTA, MINILM, fetch, pairs, texts};
use reqclash_infer::{
    Embedder, Entailer, Entailment, Generation, Generator, Hub, ModelFiles, Precision, Task, TooLong,
};

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Asserts that the vectors agree with the reference, and depend on neither the batch nor the threads.
fn check_embedder(model: &str, precision: Precision) {
    let files = fetch(model);
    recorded::assert_embeds_like_the_reference(&files, precision, texts().len());

    let embedder = Embedder::load(&files, precision).unwrap();
    let together = on_threads(3, || embedder.embed(&texts()).unwrap());
    let embed_alone = |text| embedder.embed(&[text]).unwrap().remove(0);
    let alone: Vec<_> = on_threads(1, || texts().into_iter().map(embed_alone).collect());
    assert!(together == alone, "{model} in {precision}");
}

/// Asserts that the probabilities agree with the reference, and depend on neither the batch, nor the threads,
/// nor a neighbour that is long or too long.
fn check_entailer(model: &str, precision: Precision) {
    let files = fetch(model);
    recorded::assert_classifies_like_the_reference(&files, precision, pairs().len());

    let (long, too_long) = (" valve".repeat(120), " valve".repeat(1020));
    let mut pairs = pairs()[..4].to_vec();
    pairs.insert(2, (&too_long, " pump"));
    pairs.push((&long, " pump"));
    let entailer = Entailer::load(&files, precision).unwrap();
    let together = on_threads(3, || entailer.classify(&pairs).unwrap());
    let classify_alone = |pair: &_| entailer.classify(&[*pair]).unwrap()[0];
    let alone: Vec<_> = on_threads(1, || pairs.iter().map(classify_alone).collect());
    assert_eq!(together, alone, "in {precision}");
    assert!(matches!(together[2], Err(TooLong { tokens, window }) if tokens > window));
    assert_eq!(together.iter().flatten().count(), 5);
}

#[test]
fn bert_agrees_with_the_reference_in_any_batch() {
    check_embedder(MINILM, Precision::F32);
    check_embedder(MINILM, Precision::best(Task::Embedding));
}

#[test]
fn deberta_with_the_adapter_agrees_with_the_reference_in_any_batch() {
    check_entailer(DEBERTA, Precision::F32);
    check_entailer(DEBERTA, Precision::best(Task::Entailment));
}

#[test]
fn any_number_of_phrases_keep_their_order() {
    let embedder = Embedder::load(&fetch(MINILM), Precision::best(Task::Embedding)).unwrap();
    let phrases = ["valve", "fuel pump", "door"];
    let expected = embedder.embed(&phrases).unwrap();
    for count in [0, 4200] {
        let many: Vec<&str> = phrases.into_iter().cycle().take(count).collect();
        assert!(embedder.embed(&many).unwrap().iter().eq(expected.iter().cycle().take(count)));
    }
}
