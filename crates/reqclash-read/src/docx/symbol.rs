//! The characters that Word shows in a symbol font, whose codes it stores as they are or as private ones.

use crate::symbol::{self, PRIVATE};

/// What is seen where `character` is set in `font`.
pub(super) fn shown(character: char, font: Option<&str>) -> char {
    let Ok(code) = u8::try_from(u32::from(character).checked_sub(PRIVATE).unwrap_or(character.into())) else {
        return character;
    };
    match font.unwrap_or_default() {
        "Symbol" => symbol::character(code).unwrap_or(character),
        font if font.starts_with("Wingdings") => match code {
            b' ' => ' ',
            0xdf | 0xe7 => '←',
            0xe0 | 0xe8 => '→',
            0xfb | 0xfd => '✗',
            0xfc | 0xfe => '✓',
            _ => '•',
        },
        _ => character,
    }
}
