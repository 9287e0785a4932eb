//! Every model on the CPU's own bf16 instructions.
//!
//! Each test's name holds the flag in `/proc/cpuinfo` that it needs, by which `.ci/models` selects it.

use reqclash_infer::Precision;

use crate::recorded::{BART, DEBERTA, MINILM, MPNET};
use crate::{check_embedder, check_entailer, other_models};

#[test]
#[ignore = "needs AVX-512 BF16, mpnet and BART"]
fn on_avx512_bf16_the_encoders_agree_with_the_reference_in_any_batch() {
    check_embedder(MINILM, Precision::Bf16);
    check_embedder(MPNET, Precision::Bf16);
    check_entailer(DEBERTA, Precision::Bf16);
    check_entailer(BART, Precision::Bf16);
}

#[test]
#[ignore = "needs AVX-512 BF16 and Flan-T5"]
fn on_avx512_bf16_t5_agrees_with_the_reference_in_any_batch() {
    other_models::check_generators(Precision::Bf16);
}
