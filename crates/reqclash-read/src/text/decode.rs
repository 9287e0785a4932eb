//! Bytes to text with `\n` line ends, whichever encoding the exporting program chose.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::normalize;
use crate::{Place, Problem};

/// Text may hold a stray control character; with more than one in this many it is not text.
const CHARACTERS_PER_CONTROL: usize = 20;

pub(crate) fn text(bytes: &[u8]) -> Result<String, Problem> {
    // A byte order mark overrides the guess, and is removed.
    let (text, _, _) = guess_encoding(bytes).decode(bytes);
    if is_binary(&text) {
        return Err(Problem::Binary);
    }
    let text = normalize::text(&text).replace("\r\n", "\n").replace('\r', "\n");
    if let Some((before, _)) = text.split_once('\0') {
        return Err(Problem::StrayNul { place: Place::Line(before.matches('\n').count() as u64 + 1) });
    }
    if text.trim().is_empty() {
        return Err(Problem::Empty);
    }
    Ok(text)
}

fn is_binary(text: &str) -> bool {
    let characters = text.chars().count();
    let controls = text.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    // However short a text is, a single control character in it is a stray one.
    let is_stray = controls == 1 && characters > 1;
    !is_stray && controls * CHARACTERS_PER_CONTROL > characters
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16, every other byte of English text is zero.
    let mostly_zero_at = |offset: usize| {
        let is_ascii = |pair: &&[u8]| pair[offset] == 0 && pair[1 - offset] != 0;
        bytes.chunks_exact(2).filter(is_ascii).count() * 3 > bytes.len()
    };
    if mostly_zero_at(1) {
        UTF_16LE
    } else if mostly_zero_at(0) {
        UTF_16BE
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}
