//! Text to token ids, with the settings that make a model's tokenizer safe for users' text.
//!
//! Nothing is truncated or padded, whatever `tokenizer.json` asks for, and text that looks like a
//! special token, such as `</s>`, is only text.

use std::fs;
use std::path::PathBuf;

use tokenizers::processors::template::TemplateProcessing;
use tokenizers::{
    DecoderWrapper, EncodeInput, Encoding, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper,
    TokenizerImpl,
};

use super::vocabulary::Vocabulary;
use crate::files::TOKENIZER;
use crate::{Error, ModelFiles};

type Inner =
    TokenizerImpl<Vocabulary, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

pub(super) struct Tokenizer {
    inner: Inner,
    path: PathBuf,
}

impl Tokenizer {
    pub(super) fn load(files: &ModelFiles) -> Result<Self, Error> {
        let path = files.path(TOKENIZER);
        let damaged = |reason| Error::damaged(&path, reason);
        let bytes = fs::read(&path).map_err(Error::io(&path))?;
        let mut inner = Inner::from_bytes(bytes).map_err(damaged)?;
        if let Vocabulary::Unigram(model) = inner.get_model() {
            let added = inner.get_added_tokens_decoder().into_iter();
            model
                .special
                .get_or_init(|| added.filter(|(_, token)| token.special).map(|(id, _)| id).collect());
        }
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

/// `tokenizers` checks a template that it builds but not one that it reads, and panics on a bad one.
fn check_template(template: &TemplateProcessing) -> tokenizers::Result<()> {
    TemplateProcessing::builder()
        .single(template.single.clone())
        .pair(template.get_pair().clone())
        .special_tokens(template.get_special_tokens().clone())
        .build()?;
    Ok(())
}
