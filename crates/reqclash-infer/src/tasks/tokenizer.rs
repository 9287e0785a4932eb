//! Text to token ids, with the settings that make a model's tokenizer safe for users' text.
//!
//! Nothing is truncated or padded, whatever `tokenizer.json` asks for, and text that looks like a
//! special token, such as `</s>`, is only text.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tokenizers::models::unigram::Unigram;
use tokenizers::processors::template::TemplateProcessing;
use tokenizers::{EncodeInput, Encoding, ModelWrapper, PostProcessorWrapper};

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
        let mut inner = tokenizers::Tokenizer::from_bytes(bytes).map_err(damaged)?;
        if let Some(PostProcessorWrapper::Template(template)) = inner.get_post_processor() {
            check_template(template).map_err(damaged)?;
        }
        inner.with_padding(None).with_truncation(None).map_err(damaged)?;
        inner.set_encode_special_tokens(true);
        if let ModelWrapper::Unigram(model) = inner.get_model() {
            let model = without_special_pieces(model, &inner).map_err(damaged)?;
            inner.with_model(model);
        }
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

/// A unigram model lists the special tokens among its pieces, and would find them in text. Here each
/// is respelt with a leading space, which no word has, and keeps its id.
fn without_special_pieces(model: &Unigram, tokenizer: &tokenizers::Tokenizer) -> tokenizers::Result<Unigram> {
    let added = tokenizer.get_added_vocabulary();
    let hide = |(piece, score): &(String, f64)| {
        (if added.is_special_token(piece) { format!(" {piece}") } else { piece.clone() }, *score)
    };
    // The id of the unknown token is private, but is part of the model's serialised form.
    let unknown = serde_json::to_value(model)?.get("unk_id").and_then(Value::as_u64);
    Unigram::from(model.iter().map(hide).collect(), unknown.map(|id| id as usize), model.byte_fallback())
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
