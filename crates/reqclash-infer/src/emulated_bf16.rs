//! Real models on the bf16 kernel with its instructions emulated, held to the Python reference.

#[path = "../tests/reference/recorded.rs"]
mod recorded;

use recorded::{BART, FLAN_SMALL, MINILM, MPNET};

use crate::Precision;

#[test]
fn bert_embeds_like_the_reference() {
    recorded::assert_embeds_like_the_reference(MINILM, Precision::Bf16);
}

#[test]
fn mpnet_embeds_like_the_reference() {
    recorded::assert_embeds_like_the_reference(MPNET, Precision::Bf16);
}

#[test]
fn bart_classifies_like_the_reference() {
    recorded::assert_classifies_like_the_reference(BART, Precision::Bf16);
}

#[test]
fn t5_replies_like_the_reference() {
    recorded::assert_replies_like_the_reference(FLAN_SMALL, Precision::Bf16, 3);
}
