//! Characters, words, sentences and ids, whatever format they come from.

pub(crate) mod decode;
pub(crate) mod deleted;
pub(crate) mod id;
pub(crate) mod label;
pub(crate) mod language;
pub(crate) mod markup;
pub(crate) mod normalize;
pub(crate) mod sentence;
pub(crate) mod typography;
pub(crate) mod wording;
