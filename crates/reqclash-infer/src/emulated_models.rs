//! Real models on the bf16 kernel with its instructions emulated, held to the Python reference.
//!
//! Emulation is slow, so only short inputs are used.

#[path = "../tests/reference/recorded.rs"]
mod recorded;

use recorded::{BART, DEBERTA, FLAN_SMALL, MINILM, MPNET, fetch};

use crate::Precision;

/// The recorded texts after this many have over 100 words each.
const TEXTS: usize = 6;
/// These include two confident answers, and two doubtful ones, which rounding moves most.
const PAIRS: usize = 4;
const PROMPTS: usize = 3;

#[test]
#[ignore = "needs MiniLM"]
fn bert_embeds_like_the_reference() {
    recorded::assert_embeds_like_the_reference(&fetch(MINILM), Precision::Bf16, TEXTS);
}

#[test]
#[ignore = "needs mpnet"]
fn mpnet_embeds_like_the_reference() {
    recorded::assert_embeds_like_the_reference(&fetch(MPNET), Precision::Bf16, TEXTS);
}

#[test]
#[ignore = "needs DeBERTa"]
fn deberta_classifies_like_the_reference() {
    recorded::assert_classifies_like_the_reference(&fetch(DEBERTA), Precision::Bf16, PAIRS);
}

#[test]
#[ignore = "needs BART"]
fn bart_classifies_like_the_reference() {
    recorded::assert_classifies_like_the_reference(&fetch(BART), Precision::Bf16, PAIRS);
}

#[test]
#[ignore = "needs Flan-T5"]
fn t5_replies_like_the_reference() {
    recorded::assert_replies_like_the_reference(&fetch(FLAN_SMALL), Precision::Bf16, PROMPTS);
}
