//! Real models on the int8 and bf16 kernels with their instructions emulated, held to the Python reference.
//!
//! Emulation is slow, so only short inputs are used.

#[path = "../tests/reference/recorded.rs"]
mod recorded;

use recorded::{BART, DEBERTA, FLAN_SMALL, MINILM, MPNET, fetch};

use crate::{ModelFiles, Precision};

const EMULATED: [Precision; 2] = [Precision::Int8, Precision::Bf16];

/// The recorded texts after this many have over 100 words each.
const TEXTS: usize = 6;
/// These include two confident answers, and two doubtful ones, which rounding moves most.
const PAIRS: usize = 4;
const PROMPTS: usize = 3;

/// Opens the model without a cache of converted weights, so that the conversion is tested at each run.
fn open(model: &str) -> ModelFiles {
    ModelFiles::open(model, fetch(model).folder().to_owned(), None, None).unwrap()
}

#[test]
#[ignore = "needs MiniLM"]
fn bert_embeds_like_the_reference() {
    for precision in EMULATED {
        recorded::assert_embeds_like_the_reference(&open(MINILM), precision, TEXTS);
    }
}

#[test]
#[ignore = "needs mpnet"]
fn mpnet_embeds_like_the_reference() {
    for precision in EMULATED {
        recorded::assert_embeds_like_the_reference(&open(MPNET), precision, TEXTS);
    }
}

#[test]
#[ignore = "needs DeBERTa"]
fn deberta_classifies_like_the_reference() {
    for precision in EMULATED {
        recorded::assert_classifies_like_the_reference(&open(DEBERTA), precision, PAIRS);
    }
}

#[test]
#[ignore = "needs BART"]
fn bart_classifies_like_the_reference() {
    for precision in EMULATED {
        recorded::assert_classifies_like_the_reference(&open(BART), precision, PAIRS);
    }
}

/// Generation never runs in int8.
#[test]
#[ignore = "needs Flan-T5"]
fn t5_replies_like_the_reference() {
    recorded::assert_replies_like_the_reference(&open(FLAN_SMALL), Precision::Bf16, PROMPTS);
}
