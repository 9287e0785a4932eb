//! The models that a default check does not use: mpnet, entailment models without an adapter, and Flan-T5 with its replies, choices and limits.

use std::sync::LazyLock;

use reqclash_infer::{Error, Generation, Generator, Precision, Task, TooLong};

use crate::recorded::{BART, FLAN_SMALL, MPNET, assert_replies_like_the_reference, fetch, options, prompts};
use crate::{check_embedder, check_entailer, on_threads};

const FLAN_BASE: &str = "google/flan-t5-base";

static SMALL: LazyLock<Generator> =
    LazyLock::new(|| Generator::load(&fetch(FLAN_SMALL), Precision::best(Task::Generation)).unwrap());

fn generate(prompt: &str, max_tokens: usize) -> Generation {
    SMALL.generate(&[prompt], max_tokens).unwrap().remove(0).unwrap()
}

/// Asserts that the replies agree with the reference, and depend on neither the batch, nor the threads,
/// nor a neighbour that is too long.
pub(crate) fn check_generators(precision: Precision) {
    for model in [FLAN_SMALL, FLAN_BASE] {
        assert_replies_like_the_reference(&fetch(model), precision, prompts().len());
    }

    let long_prompt = " valve".repeat(1024);
    let mut prompts = prompts();
    prompts.insert(2, &long_prompt);
    let generator = Generator::load(&fetch(FLAN_SMALL), precision).unwrap();
    let answer = |prompts: &[&str]| -> Vec<_> {
        let choices = generator.choose(prompts, &options()).unwrap();
        generator.generate(prompts, 8).unwrap().into_iter().zip(choices).collect()
    };
    let together = on_threads(3, || answer(&prompts));
    let alone: Vec<_> = on_threads(1, || prompts.chunks(1).flat_map(answer).collect());
    assert_eq!(together, alone, "in {precision}");
    let too_long = TooLong { tokens: 1025, window: 1024 };
    assert_eq!(together[2], (Err(too_long), Err(too_long)));
}

#[test]
#[ignore = "needs mpnet"]
fn mpnet_agrees_with_the_reference_in_any_batch() {
    check_embedder(MPNET, Precision::F32);
    check_embedder(MPNET, Precision::best(Task::Embedding));
}

#[test]
#[ignore = "needs BART"]
fn bart_agrees_with_the_reference_in_any_batch() {
    check_entailer(BART, Precision::F32);
    check_entailer(BART, Precision::best(Task::Entailment));
}

#[test]
#[ignore = "needs the smallest DeBERTa"]
fn deberta_without_an_adapter_agrees_with_the_reference_in_any_batch() {
    check_entailer("cross-encoder/nli-deberta-v3-xsmall", Precision::F32);
}

#[test]
#[ignore = "needs Flan-T5"]
fn t5_agrees_with_the_reference_in_any_batch() {
    check_generators(Precision::F32);
}

#[test]
#[ignore = "needs Flan-T5"]
fn any_number_of_prompts_keep_their_order() {
    let words = ["valve", "fuel pump", "door"];
    let expected = SMALL.choose(&words, &options()).unwrap();
    for count in [0, 35] {
        let many: Vec<&str> = words.into_iter().cycle().take(count).collect();
        assert!(SMALL.choose(&many, &options()).unwrap().iter().eq(expected.iter().cycle().take(count)));
    }
}

#[test]
#[ignore = "needs Flan-T5"]
fn a_prompt_may_fill_the_window() {
    assert_eq!(generate(&" valve".repeat(1023), 1).tokens_in, 1024);
}

#[test]
#[ignore = "needs Flan-T5"]
fn a_reply_is_complete_only_if_its_end_fits() {
    let whole = generate(prompts()[0], usize::MAX);
    assert!(whole.is_complete);
    assert_eq!(generate(prompts()[0], whole.tokens_out), whole);
    for limit in [0, whole.tokens_out - 1] {
        let cut = generate(prompts()[0], limit);
        assert_eq!((cut.is_complete, cut.tokens_out), (false, limit));
    }
}

#[test]
#[ignore = "needs Flan-T5"]
fn a_choice_needs_options_that_fit() {
    assert!(matches!(SMALL.choose(&["door"], &[]), Err(Error::NoOptions)));
    let results = SMALL.choose(&["door"], &["yes", &" valve".repeat(1024)]).unwrap();
    assert_eq!(results, [Err(TooLong { tokens: 1025, window: 1024 })]);
    let choice = SMALL.choose(&["door"], &["", "valve"]).unwrap().remove(0).unwrap();
    assert_eq!((choice.tokens_in, choice.tokens_out), (2, 3));
}
