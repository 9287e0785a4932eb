//! Every model on the CPU's own int8 and bf16 instructions.
//!
//! Each test's name holds the flag in `/proc/cpuinfo` that it needs, by which `.ci/models` selects it.

use reqclash_infer::Precision;

use crate::recorded::{BART, DEBERTA, MINILM, MPNET};
use crate::{check_embedder, check_entailer, other_models};

fn check_encoders(precision: Precision) {
    check_embedder(MINILM, precision);
    check_embedder(MPNET, precision);
    check_entailer(DEBERTA, precision);
    check_entailer(BART, precision);
}

#[test]
#[ignore = "needs AVX-512 VNNI, mpnet and BART"]
fn on_avx512_vnni_the_encoders_agree_with_the_reference_in_any_batch() {
    check_encoders(Precision::Int8);
}

#[test]
#[ignore = "needs AVX-512 BF16, mpnet and BART"]
fn on_avx512_bf16_the_encoders_agree_with_the_reference_in_any_batch() {
    check_encoders(Precision::Bf16);
}

#[test]
#[ignore = "needs AVX-512 BF16 and Flan-T5"]
fn on_avx512_bf16_t5_agrees_with_the_reference_in_any_batch() {
    other_models::check_generators(Precision::Bf16);
}
