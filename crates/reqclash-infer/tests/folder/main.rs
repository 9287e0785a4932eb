//! Models in a user's folder: valid ones run, and each kind of damage is an error that names the file.

mod tiny;

use std::fs;

use reqclash_infer::{Embedder, Entailer, Error, Generator, Precision};
use safetensors::Dtype;
use serde_json::json;
use tiny::{Tensors, Tiny, WIDTH, WINDOW, find, tensors};

#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, phrases: &[&str]) {
    let message = result.err().expect("a failure").to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}

#[test]
fn weights_may_be_stored_in_half_precision() {
    let tiny = Tiny::new();
    let expected = tiny.embed("valve pump").unwrap();
    assert_eq!(expected.len(), WIDTH);
    for format in [Dtype::F16, Dtype::BF16] {
        tiny.write_weights(&tensors(), format);
        assert_eq!(tiny.embed("valve pump").unwrap(), expected);
    }
}

#[test]
fn every_word_of_a_text_longer_than_the_window_counts() {
    let tiny = Tiny::new();
    for length in [WINDOW - 2, WINDOW - 1, 3 * WINDOW + 1] {
        let plain = tiny.embed(&"valve ".repeat(length)).unwrap();
        for changed in 0..length {
            let mut words = vec!["valve"; length];
            words[changed] = "pump";
            assert_ne!(tiny.embed(&words.join(" ")).unwrap(), plain, "word {changed} of {length}");
        }
    }
}

#[test]
fn the_sentence_transformers_files_are_obeyed() {
    let tiny = Tiny::new();
    let by_mean = tiny.embed("valve").unwrap();
    assert_ne!(tiny.embed("VALVE").unwrap(), by_mean);
    tiny.write("sentence_bert_config.json", r#"{"do_lower_case": true}"#);
    assert_eq!(tiny.embed("VALVE").unwrap(), by_mean);
    tiny.write("1_Pooling/config.json", r#"{"pooling_mode_cls_token": true}"#);
    assert_ne!(tiny.embed("valve").unwrap(), by_mean);
    tiny.write("1_Pooling/config.json", r#"{"pooling_mode": "max"}"#);
    assert_fails(tiny.embed("valve"), &["max", "not supported"]);
    tiny.write("modules.json", r#"[{"type": "sentence_transformers.models.Dense"}]"#);
    assert_fails(tiny.embed("valve"), &["`Dense`", "not supported"]);
}

#[test]
fn the_revision_of_a_folder_changes_with_its_files() {
    let tiny = Tiny::new();
    let before = tiny.files().unwrap();
    assert_eq!(tiny.files().unwrap().revision(), before.revision());
    tiny.write_weights(&tensors(), Dtype::F16);
    assert_ne!(tiny.files().unwrap().revision(), before.revision());
}

#[test]
fn copies_of_a_model_have_the_same_weights_digest_and_other_weights_do_not() {
    let (original, copy) = (Tiny::new(), Tiny::new());
    let digest = |tiny: &Tiny| tiny.files().unwrap().id(Precision::F32).weights;
    assert_eq!(digest(&copy), digest(&original));
    let mut tensors = tensors();
    tensors.get_mut("encoder.layer.0.output.dense.weight").unwrap().1[3] += 1.0;
    copy.write_weights(&tensors, Dtype::F32);
    assert_ne!(digest(&copy), digest(&original));
}

#[test]
fn an_adapter_in_the_folder_adds_its_product_to_a_matrix() {
    let (adapted, merged) = (Tiny::new(), Tiny::new());
    let layer = "encoder.layer.0.output.dense";
    let unit = |at| (0..WIDTH).map(|it| f32::from(it == at)).collect();
    let mut adapter = Tensors::from([
        (format!("{layer}.lora_A"), (vec![1, WIDTH], unit(3))),
        (format!("{layer}.lora_B"), (vec![WIDTH, 1], unit(1))),
    ]);
    let before = (adapted.embed("valve").unwrap(), adapted.files().unwrap().id(Precision::F32));
    adapted.write_tensors("adapter.safetensors", &adapter, Dtype::F16);
    let mut weights = tensors();
    weights.get_mut(&format!("{layer}.weight")).unwrap().1[WIDTH + 3] += 1.0;
    merged.write_weights(&weights, Dtype::F32);
    assert_eq!(adapted.embed("valve").unwrap(), merged.embed("valve").unwrap());
    assert_ne!(adapted.embed("valve").unwrap(), before.0);
    assert_ne!(adapted.files().unwrap().id(Precision::F32).weights, before.1.weights);

    adapter.insert(format!("{layer}.lora_A"), (vec![1, 2], vec![0.0; 2]));
    adapted.write_tensors("adapter.safetensors", &adapter, Dtype::F16);
    assert_fails(adapted.embed("valve"), &["adapter.safetensors"]);
}

#[test]
fn a_mistyped_folder_is_not_looked_for_on_the_hub() {
    assert_fails(find("./no/such/model"), &["./no/such/model", "neither a folder nor a model name"]);
}

#[test]
fn a_missing_empty_or_truncated_file_is_named() {
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let tiny = Tiny::new();
        let whole = fs::read(tiny.path(file)).unwrap();
        for length in [0, 5, whole.len() / 2, whole.len() - 1] {
            tiny.write(file, &whole[..length]);
            assert_fails(tiny.embed("valve"), &[file, "is damaged", "replace it"]);
        }
        fs::remove_file(tiny.path(file)).unwrap();
        assert_fails(tiny.embed("valve"), &[&format!("has no {file}")]);
    }
}

#[test]
fn a_configuration_that_does_not_fit_is_explained() {
    for (key, value, phrase) in [
        ("model_type", json!("llama"), "the architecture `llama`"),
        ("model_type", json!("bart"), "`bert` and `mpnet` for embedding"),
        ("hidden_act", json!("relu"), "the activation `relu`"),
        ("position_embedding_type", json!("rotary"), "`rotary`"),
        ("num_attention_heads", json!(3), "3 heads do not divide"),
        ("num_attention_heads", json!(0), "config.json is damaged"),
        ("num_hidden_layers", json!(u32::MAX), "no tensor `encoder.layer.1."),
        ("hidden_size", json!(1 << 30), "has shape [6, 8]"),
        ("max_position_embeddings", json!(u32::MAX), "has shape [6, 8]"),
    ] {
        let tiny = Tiny::new();
        tiny.set("config.json", key, value);
        assert_fails(tiny.embed("valve"), &[phrase]);
    }
}

#[test]
fn weights_that_are_not_numbers_give_an_error_and_no_vector() {
    let (tiny, mut tensors) = (Tiny::new(), tensors());
    tiny.write_weights(&tensors, Dtype::I32);
    assert_fails(tiny.embed("valve"), &["model.safetensors", "the type I32"]);
    tensors.get_mut("encoder.layer.0.output.dense.weight").unwrap().1[3] = f32::NAN;
    tiny.write_weights(&tensors, Dtype::F32);
    assert_fails(tiny.embed("valve"), &["model.safetensors is damaged", "not finite"]);
}

#[test]
fn a_tokenizer_from_another_model_is_an_error() {
    let foreign = json!({"type": "BertProcessing", "cls": ["[CLS]", 101], "sep": ["[SEP]", 102]});
    for (processor, phrase) in [(foreign, "row 101"), (json!(null), "no special tokens")] {
        let tiny = Tiny::new();
        tiny.set("tokenizer.json", "post_processor", processor);
        assert_fails(tiny.embed(""), &[phrase]);
    }
}

#[test]
fn a_template_with_an_undefined_token_is_an_error() {
    let tiny = Tiny::new();
    let piece = |kind: &str, id: &str| json!({kind: {"id": id, "type_id": 0}});
    let template = json!({
        "type": "TemplateProcessing",
        "single": [piece("SpecialToken", "[CLS]"), piece("Sequence", "A")],
        "pair": [piece("Sequence", "A"), piece("Sequence", "B")],
        "special_tokens": {},
    });
    tiny.set("tokenizer.json", "post_processor", template);
    assert_fails(tiny.embed("valve"), &["tokenizer.json is damaged", "[CLS]"]);
}

#[test]
fn a_window_with_no_room_for_words_is_an_error() {
    let tiny = Tiny::new();
    tiny.write("sentence_bert_config.json", r#"{"max_seq_length": 2}"#);
    assert_fails(tiny.embed("valve"), &["fill the model's window"]);
}

#[test]
fn only_a_deberta_or_bart_with_the_three_labels_judges_entailment() {
    let tiny = Tiny::new();
    let load = || Entailer::load(&tiny.files().unwrap(), Precision::F32);
    assert_fails(load(), &["`bert`", "`bart` for entailment"]);
    tiny.set("config.json", "model_type", json!("bart"));
    tiny.set("config.json", "id2label", json!({"0": "negative", "1": "positive"}));
    assert_fails(load(), &["negative", "contradiction, neutral, entailment"]);
}

#[test]
fn a_configuration_that_is_not_flan_t5_is_explained() {
    let flan_t5 = json!({
        "model_type": "t5", "vocab_size": 6, "d_model": 8, "d_kv": 4, "d_ff": 8, "num_heads": 2,
        "num_layers": 1, "layer_norm_epsilon": 1e-6, "feed_forward_proj": "gated-gelu",
        "tie_word_embeddings": false, "decoder_start_token_id": 0, "eos_token_id": 1,
    });
    for (key, value, phrase) in [
        ("model_type", json!("bart"), "`t5` for generation"),
        ("feed_forward_proj", json!("relu"), "the activation `relu`"),
        ("tie_word_embeddings", json!(true), "tied to its embeddings"),
        ("relative_attention_max_distance", json!(64), "over 64 tokens"),
        ("num_heads", json!(0), "config.json is damaged"),
    ] {
        let tiny = Tiny::new();
        tiny.write("config.json", flan_t5.to_string());
        tiny.set("config.json", key, value);
        assert_fails(Generator::load(&tiny.files().unwrap(), Precision::F32), &[phrase]);
    }
}

#[test]
fn a_precision_loads_exactly_where_the_cpu_has_it() {
    let tiny = Tiny::new();
    for precision in Precision::ALL {
        let result = Embedder::load(&tiny.files().unwrap(), precision);
        if precision.is_available() {
            assert_eq!(result.unwrap().dimensions(), WIDTH);
        } else {
            assert_fails(result, &[&format!("cannot compute in {precision}"), "use f32"]);
        }
    }
}
