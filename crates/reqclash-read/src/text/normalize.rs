//! Makes texts that look the same to a reader consist of the same characters.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];

/// Soft hyphen, zero-width space, word joiner and byte order mark. The zero-width joiner and
/// non-joiner are not among them, because emoji and some scripts are spelt with those.
const INVISIBLE: [char; 4] = ['\u{ad}', '\u{200b}', '\u{2060}', '\u{feff}'];

/// A value that a format stores apart from the file's own text, such as a cell, with `\n` line ends
/// and without the NULs that pad a fixed width.
pub(crate) fn field(value: &str) -> String {
    text(value).replace("\r\n", "\n").replace('\r', "\n").replace('\0', "")
}

/// `text` in composed form (NFC), with plain spaces for no-break ones and no invisible break hints.
pub(crate) fn text(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii() || !(INVISIBLE.contains(&c) || NO_BREAK_SPACES.contains(&c));
    if text.is_ascii() || (text.chars().all(is_plain) && is_nfc(text)) {
        return Cow::Borrowed(text);
    }
    // Composing comes last, as an invisible character would keep an accent from its letter.
    let visible = text.chars().filter(|c| !INVISIBLE.contains(c));
    visible.map(|c| if NO_BREAK_SPACES.contains(&c) { ' ' } else { c }).nfc().collect()
}
