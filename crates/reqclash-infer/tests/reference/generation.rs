//! Flan-T5: its replies, its choices, and the limits on both.

use std::fs;
use std::sync::LazyLock;

use reqclash_infer::{Error, Generation, Generator, Precision, Task, TooLong};
use serde_json::{Value, json};

use crate::on_threads;
use crate::recorded::{FLAN_SMALL, assert_replies_like_the_reference, fetch, options, prompts};

const FLAN_BASE: &str = "google/flan-t5-base";

static SMALL: LazyLock<Generator> =
    LazyLock::new(|| Generator::load(&fetch(FLAN_SMALL), Precision::best(Task::Generation)).unwrap());

fn precisions() -> impl Iterator<Item = Precision> {
    crate::precisions().into_iter().filter(|&it| it >= Precision::best(Task::Generation))
}

fn generate(prompt: &str, max_tokens: usize) -> Generation {
    SMALL.generate(&[prompt], max_tokens).unwrap().remove(0).unwrap()
}

#[test]
fn t5_replies_like_the_reference() {
    for model in [FLAN_SMALL, FLAN_BASE] {
        for precision in precisions() {
            assert_replies_like_the_reference(model, precision, prompts().len());
        }
    }
}

#[test]
fn a_reply_depends_on_neither_the_batch_nor_the_threads_nor_a_neighbour_that_is_too_long() {
    let endless = " valve".repeat(1024);
    let mut prompts = prompts();
    prompts.insert(2, &endless);
    for precision in precisions() {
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
}

#[test]
fn any_number_of_prompts_keep_their_order() {
    let words = ["valve", "fuel pump", "door"];
    let expected = SMALL.choose(&words, &options()).unwrap();
    for count in [0, 35] {
        let many: Vec<&str> = words.into_iter().cycle().take(count).collect();
        assert!(SMALL.choose(&many, &options()).unwrap().iter().eq(expected.iter().cycle().take(count)));
    }
}

#[test]
fn a_prompt_may_fill_the_window() {
    assert_eq!(generate(&" valve".repeat(1023), 1).tokens_in, 1024);
}

#[test]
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
fn a_choice_needs_options_that_fit() {
    assert!(matches!(SMALL.choose(&["door"], &[]), Err(Error::NoOptions)));
    let results = SMALL.choose(&["door"], &["yes", &" valve".repeat(1024)]).unwrap();
    assert_eq!(results, [Err(TooLong { tokens: 1025, window: 1024 })]);
    let choice = SMALL.choose(&["door"], &["", "valve"]).unwrap().remove(0).unwrap();
    assert_eq!((choice.tokens_in, choice.tokens_out), (2, 3));
}

#[test]
fn a_configuration_that_is_not_flan_t5_is_explained() {
    let original = fs::read(fetch(FLAN_SMALL).folder().join("config.json")).unwrap();
    for (key, value, phrase) in [
        ("model_type", json!("bart"), "`t5` for generation"),
        ("feed_forward_proj", json!("relu"), "the activation `relu`"),
        ("tie_word_embeddings", json!(true), "tied to its embeddings"),
        ("relative_attention_max_distance", json!(64), "over 64 tokens"),
        ("num_heads", json!(0), "config.json is damaged"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut config: Value = serde_json::from_slice(&original).unwrap();
        config[key] = value;
        for file in ["config.json", "tokenizer.json", "model.safetensors"] {
            fs::write(folder.path().join(file), config.to_string()).unwrap();
        }
        let result = Generator::load(&fetch(folder.path().to_str().unwrap()), Precision::F32);
        let message = result.err().expect("a failure").to_string();
        assert!(message.contains(phrase), "{message}");
    }
}
