//! Text to token ids, with the settings that make a model's tokenizer safe for users' text.
//!
//! Nothing is truncated or padded, whatever `tokenizer.json` asks for, and text that looks like a
//! special token, such as `</s>`, is only text.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use tokenizers::models::unigram::Unigram;
use tokenizers::processors::template::TemplateProcessing;
use tokenizers::{EncodeInput, Encoding, PostProcessorWrapper};

use crate::files::TOKENIZER;
use crate::{Error, ModelFiles};

pub(super) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    path: PathBuf,
}

impl Tokenizer {
    pub(super) fn load(files: &ModelFiles) -> Result<Self, Error> {
        let path = files.path(TOKENIZER);
        let damaged = |reason| Error::damaged(&path, reason);
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        let mut inner = parse(&bytes).map_err(damaged)?;
        if let Some(PostProcessorWrapper::Template(template)) = inner.get_post_processor() {
            check_template(template).map_err(damaged)?;
        }
        inner.with_padding(None).with_truncation(None).map_err(damaged)?;
        inner.set_encode_special_tokens(true);
        Ok(Self { inner, path })
    }

    /// The text as one sequence, within the model's special tokens.
    pub(super) fn single(&self, text: &str) -> Result<Vec<u32>, Error> {
        Ok(self.encode(text)?.get_ids().to_vec())
    }

    /// Decodes `tokens`, leaving out the special ones.
    pub(super) fn text(&self, tokens: &[u32]) -> Result<String, Error> {
        self.inner.decode(tokens, true).map_err(|why| Error::damaged(&self.path, why))
    }

    /// Both texts as one sequence, within the model's special tokens.
    pub(super) fn pair(&self, first: &str, second: &str) -> Result<Vec<u32>, Error> {
        Ok(self.encode((first, second))?.get_ids().to_vec())
    }

    /// The text as the fewest sequences of about equal length that fit `window`, each within the
    /// model's special tokens.
    pub(super) fn parts(&self, text: &str, window: usize) -> Result<Vec<Vec<u32>>, Error> {
        let encoding = self.encode(text)?;
        let (ids, special) = (encoding.get_ids(), encoding.get_special_tokens_mask());
        if ids.len() <= window {
            return Ok(vec![ids.to_vec()]);
        }
        let (opening, rest) = ids.split_at(special.iter().take_while(|&&flag| flag == 1).count());
        let (words, closing) =
            rest.split_at(special[opening.len()..].iter().take_while(|&&flag| flag == 0).count());
        let room = window.saturating_sub(opening.len() + closing.len());
        if room == 0 {
            return Err(Error::damaged(&self.path, "its special tokens fill the model's window"));
        }
        let length = words.len().div_ceil(words.len().div_ceil(room));
        Ok(words.chunks(length).map(|part| [opening, part, closing].concat()).collect())
    }

    fn encode<'s>(&self, input: impl Into<EncodeInput<'s>>) -> Result<Encoding, Error> {
        let encoding = self.inner.encode_fast(input, true).map_err(|why| Error::damaged(&self.path, why))?;
        if encoding.is_empty() {
            return Err(Error::damaged(&self.path, "it adds no special tokens"));
        }
        Ok(encoding)
    }
}

/// A unigram model lists the special tokens among its pieces, and would find them in text. Here each is respelt with
/// a leading space, which no word has, and keeps its id.
///
/// Building a unigram model is slow, so it is done once: the rest of the file is read with a stand-in for the model,
/// which knows only the ids of the added tokens.
fn parse(bytes: &[u8]) -> tokenizers::Result<tokenizers::Tokenizer> {
    #[derive(Deserialize)]
    struct Pieces {
        vocab: Vec<(String, f64)>,
        unk_id: Option<usize>,
        #[serde(default)]
        byte_fallback: bool,
    }

    #[derive(Deserialize)]
    struct AddedToken {
        id: usize,
        content: String,
        special: bool,
    }

    let mut file: Value = serde_json::from_slice(bytes)?;
    if file["model"].get("unk_id").is_none() {
        return tokenizers::Tokenizer::from_bytes(bytes);
    }
    let added = Vec::<AddedToken>::deserialize(&file["added_tokens"])?;
    let Pieces { mut vocab, unk_id, byte_fallback } = serde_json::from_value(file["model"].take())?;
    for token in added.iter().filter(|it| it.special) {
        if let Some((piece, _)) = vocab.get_mut(token.id) {
            piece.insert(0, ' ');
        }
    }
    let ids: Value = added.into_iter().map(|it| (it.content, it.id)).collect();
    file["model"] = json!({"type": "WordLevel", "vocab": ids, "unk_token": ""});
    let mut tokenizer: tokenizers::Tokenizer = file.to_string().parse()?;
    tokenizer.with_model(Unigram::from(vocab, unk_id, byte_fallback)?);
    Ok(tokenizer)
}

/// `tokenizers` checks a template that it builds but not one that it reads, and panics on a bad one.
fn check_template(template: &TemplateProcessing) -> tokenizers::Result<()> {
    TemplateProcessing::builder()
        .single(template.single.clone())
        .pair(template.get_pair().clone())
        .special_tokens(template.get_special_tokens().clone())
        .build()?;
    Ok(())
}
