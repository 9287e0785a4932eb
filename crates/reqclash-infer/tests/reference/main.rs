//! Real models, held to what the Python reference computed in `f32` (`scripts/record_reference.py`).
//!
//! The models are downloaded if the cache lacks them.

mod generation;
mod recorded;

use std::io::{self, Write};
use std::thread;

use recorded::{BART, MINILM, MPNET, fetch, pairs, texts};
use reqclash_infer::{
    Embedder, Entailer, Entailment, Generation, Generator, Hub, ModelFiles, Precision, Task, TooLong,
};

/// Those that this CPU has. Says so if it lacks one.
fn precisions() -> Vec<Precision> {
    let (available, lacking): (Vec<_>, Vec<_>) = Precision::ALL.into_iter().partition(|it| it.is_available());
    for precision in lacking {
        let notice = format!("SKIPPED {precision} in {}\n", thread::current().name().unwrap_or_default());
        // Written past the test harness, which would hide `eprintln!` in a test that passes.
        io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    available
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn bert_embeds_like_the_reference() {
    for precision in precisions() {
        recorded::assert_embeds_like_the_reference(MINILM, precision);
    }
}

#[test]
fn mpnet_embeds_like_the_reference() {
    for precision in precisions() {
        recorded::assert_embeds_like_the_reference(MPNET, precision);
    }
}

#[test]
fn bart_classifies_like_the_reference() {
    for precision in precisions() {
        recorded::assert_classifies_like_the_reference(BART, precision);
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
    let embedder = Embedder::load(&fetch(MINILM), Precision::best(Task::Embedding)).unwrap();
    let phrases = ["valve", "fuel pump", "door"];
    let expected = embedder.embed(&phrases).unwrap();
    for count in [0, 4200] {
        let many: Vec<&str> = phrases.into_iter().cycle().take(count).collect();
        assert!(embedder.embed(&many).unwrap().iter().eq(expected.iter().cycle().take(count)));
    }
}
