//! A BERT model small enough to write, and to damage, in every test.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use reqclash_infer::{Embedder, Error, Hub, ModelFiles, Precision, Task};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

pub(crate) const WIDTH: usize = 8;
/// Tokens in a sequence, two of them special.
pub(crate) const WINDOW: usize = 6;
const VOCABULARY: [&str; 6] = ["[UNK]", "[CLS]", "[SEP]", "valve", "pump", "door"];

/// Each tensor's shape and values.
pub(crate) type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

pub(crate) struct Tiny(TempDir);

impl Tiny {
    pub(crate) fn new() -> Self {
        let tiny = Self(tempdir().unwrap());
        let config = json!({
            "model_type": "bert", "vocab_size": VOCABULARY.len(), "hidden_size": WIDTH,
            "intermediate_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2,
            "max_position_embeddings": WINDOW, "hidden_act": "gelu",
        });
        let vocabulary: BTreeMap<_, _> = VOCABULARY.into_iter().zip(0..).collect();
        let tokenizer = json!({
            "pre_tokenizer": {"type": "Whitespace"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
            "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
        });
        tiny.write("config.json", config.to_string());
        tiny.write("tokenizer.json", tokenizer.to_string());
        tiny.write_weights(&tensors(), Dtype::F32);
        tiny
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub(crate) fn set(&self, file: &str, key: &str, value: Value) {
        let mut json: Value = serde_json::from_slice(&fs::read(self.path(file)).unwrap()).unwrap();
        json[key] = value;
        self.write(file, json.to_string());
    }

    pub(crate) fn write_weights(&self, tensors: &Tensors, format: Dtype) {
        self.write_tensors("model.safetensors", tensors, format);
    }

    pub(crate) fn write_tensors(&self, file: &str, tensors: &Tensors, format: Dtype) {
        let encode = |&value: &f32| match format {
            Dtype::F16 => half::f16::from_f32(value).to_le_bytes().to_vec(),
            Dtype::BF16 => half::bf16::from_f32(value).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        };
        let bytes: Vec<Vec<u8>> =
            tensors.values().map(|(_, values)| values.iter().flat_map(encode).collect()).collect();
        let views = tensors.iter().zip(&bytes).map(|((name, (shape, _)), bytes)| {
            (name, TensorView::new(format, shape.clone(), bytes).unwrap())
        });
        self.write(file, safetensors::serialize(views, None).unwrap());
    }

    pub(crate) fn files(&self) -> Result<ModelFiles, Error> {
        find(self.0.path().to_str().unwrap())
    }

    pub(crate) fn embed(&self, text: &str) -> Result<Vec<f32>, Error> {
        Ok(Embedder::load(&self.files()?, Precision::best(Task::Embedding))?.embed(&[text])?.remove(0))
    }
}

pub(crate) fn find(folder: &str) -> Result<ModelFiles, Error> {
    Hub::new("", "").offline(true).fetch(folder, &|_| {})
}

/// Sixteenths, which every number format holds exactly.
pub(crate) fn tensors() -> Tensors {
    let mut shapes = Vec::new();
    for (table, height) in [("word", VOCABULARY.len()), ("position", WINDOW), ("token_type", 2)] {
        shapes.push((format!("embeddings.{table}_embeddings.weight"), vec![height, WIDTH]));
    }
    let mut layer = |name: String, shape: &[usize]| {
        shapes.extend([(format!("{name}.weight"), shape.to_vec()), (format!("{name}.bias"), vec![WIDTH])]);
    };
    layer("embeddings.LayerNorm".to_owned(), &[WIDTH]);
    for name in ["attention.output", "output"] {
        layer(format!("encoder.layer.0.{name}.LayerNorm"), &[WIDTH]);
    }
    for name in ["self.query", "self.key", "self.value", "output.dense"] {
        layer(format!("encoder.layer.0.attention.{name}"), &[WIDTH, WIDTH]);
    }
    for name in ["intermediate", "output"] {
        layer(format!("encoder.layer.0.{name}.dense"), &[WIDTH, WIDTH]);
    }
    let mut values = (0_u32..).map(|index| (index * index % 31) as f32 / 16.0 - 1.0);
    let fill = |(name, shape): (String, Vec<usize>)| {
        let values = values.by_ref().take(shape.iter().product()).collect();
        (name, (shape, values))
    };
    shapes.into_iter().map(fill).collect()
}
