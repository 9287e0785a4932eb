//! From what a typesetter drew to what an author typed: ligatures and symbol fonts.

use unicode_normalization::UnicodeNormalization;

use crate::normalize;
use crate::symbol::{self, PRIVATE};

const BULLET: char = '•';

#[derive(Clone, Copy)]
pub(super) enum Repertoire {
    Letters,
    Symbol,
    /// Pictures, which in a specification serve as bullets.
    Dingbats,
}

impl Repertoire {
    /// `font` is a name in lower case.
    pub(super) fn of(font: &str) -> Self {
        let family = font.rsplit('+').next().unwrap_or(font);
        if family.starts_with("symbol") || family.starts_with("standardsym") {
            Self::Symbol
        } else if family.contains("dings") || family.contains("dingbats") {
            Self::Dingbats
        } else {
            Self::Letters
        }
    }

    /// Gives a character of the private use area its meaning.
    pub(super) fn resolve(self, c: char) -> char {
        match (self, u32::from(c).wrapping_sub(PRIVATE)) {
            (_, 0x20) => ' ',
            // Where another font stands in for a missing one, these codes are the bullets of Wingdings.
            (Self::Dingbats, 0..=0xff) | (Self::Letters, 0x6c | 0x6e | 0x76 | 0xa7 | 0xa8 | 0xd8 | 0xfc) => {
                BULLET
            }
            (_, code @ 0x21..=0xff) => symbol::character(code as u8).unwrap_or(self.unknown()),
            _ => c,
        }
    }

    /// What stands for a glyph whose meaning the file does not give.
    pub(super) fn unknown(self) -> char {
        match self {
            Self::Dingbats => BULLET,
            Self::Letters | Self::Symbol => char::REPLACEMENT_CHARACTER,
        }
    }
}

pub(super) fn private(code: u8) -> char {
    char::from_u32(PRIVATE + u32::from(code)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub(super) fn plain(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            'ﬀ'..='ﬆ' => plain.extend(c.nfkc()),
            // A soft hyphen that is drawn is a hyphen.
            '\u{ad}' | '‐' | '‑' => plain.push('-'),
            _ if c.is_whitespace() || c.is_control() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    normalize::text(&plain).into_owned()
}
