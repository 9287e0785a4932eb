//! From a font's codes to Unicode: by its own map if it has one, or else by the names of its glyphs.

use std::collections::HashMap;

use itertools::Itertools;
use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use unicode_normalization::UnicodeNormalization;

use crate::formats::pdf::file;
use crate::text::normalize;
use crate::text::typography::{self, SYMBOL_FONT_OFFSET};
use crate::{Limit, limit};

/// No glyph stands for more characters than this.
const LONGEST_GLYPH_TEXT: usize = 16;

pub(super) struct Encoding {
    to_unicode: Option<lopdf::Encoding<'static>>,
    /// The size of that map in the file.
    bytes: usize,
    /// The texts of the one-byte codes that the map leaves out.
    named: HashMap<u32, String>,
}

impl Encoding {
    pub(super) fn load(
        file: &Document,
        font: &Dictionary,
        character_set: CharacterSet,
    ) -> Result<Self, Limit> {
        let map = match font.get_deref(b"ToUnicode", file).and_then(Object::as_stream) {
            Ok(stream) => match stream.get_plain_content_with_limit(limit::PAGE_BYTES) {
                Err(error) if file::is_too_large(&error) => return Err(Limit::Page),
                map => map.ok(),
            },
            Err(_) => None,
        };
        Ok(Self {
            bytes: map.as_ref().map_or(0, Vec::len),
            to_unicode: map.and_then(|map| parse_map(file, map)),
            named: named(file, font, character_set),
        })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.bytes + self.named.len() * size_of::<(u32, String)>()
    }

    pub(super) fn text(&self, code: u32, length: usize) -> Option<String> {
        if let Some(lopdf::Encoding::UnicodeMapEncoding(map)) = &self.to_unicode
            && let Some(units) = map.get(code, 2).or_else(|| map.get(code, 1))
            && units.len() <= LONGEST_GLYPH_TEXT
            && units != [0]
        {
            return Some(String::from_utf16_lossy(&units));
        }
        self.named.get(&code).filter(|_| length == 1).cloned()
    }
}

fn parse_map(file: &Document, map: Vec<u8>) -> Option<lopdf::Encoding<'static>> {
    let font = dictionary! { "Type" => "Font", "ToUnicode" => Stream::new(Dictionary::new(), map) };
    match font.get_font_encoding(file) {
        Ok(lopdf::Encoding::UnicodeMapEncoding(map)) => Some(lopdf::Encoding::UnicodeMapEncoding(map)),
        _ => None,
    }
}

/// The library rejects a whole font for one unknown glyph name, so the base encoding and each name are
/// decoded separately.
fn named(file: &Document, font: &Dictionary, character_set: CharacterSet) -> HashMap<u32, String> {
    let changes = file::dictionary(file, font, b"Encoding");
    let base = match changes
        .map_or(file::name(file, font, b"Encoding"), |it| file::name(file, it, b"BaseEncoding"))
    {
        [] if file::name(file, font, b"Subtype") == b"TrueType" => b"WinAnsiEncoding",
        [] => &b"StandardEncoding"[..],
        base => base,
    };
    let mut named: HashMap<_, _> = match character_set {
        CharacterSet::Letters => decode(file, Object::Name(base.into()), 0..=u8::MAX),
        _ => (0..=u8::MAX).map(|code| (code.into(), private_use_character(code).into())).collect(),
    };
    if changes.map_or(!font.has(b"Encoding"), |it| !it.has(b"BaseEncoding"))
        && matches!(character_set, CharacterSet::Letters)
    {
        named.extend(built_in(file, font).into_iter().flatten());
    }
    let mut code = 0_u32;
    for entry in changes.map_or(&[][..], |changes| file::array(file, changes, b"Differences")) {
        match file::resolve(file, entry) {
            Object::Integer(next) => code = u32::try_from(*next).unwrap_or(u32::MAX),
            Object::Name(name) if code <= u8::MAX.into() => {
                if let Some(text) = glyph_text(file, &String::from_utf8_lossy(name)) {
                    named.insert(code, text);
                }
                code += 1;
            }
            _ => {}
        }
    }
    named
}

/// The encoding inside an embedded Type 1 font, which lists it as `dup 12 /fi put`. pdfTeX gives no other.
fn built_in(file: &Document, font: &Dictionary) -> Option<HashMap<u32, String>> {
    let program = file::dictionary(file, font, b"FontDescriptor")?.get_deref(b"FontFile", file).ok()?;
    let program = program.as_stream().ok()?.get_plain_content_with_limit(limit::PAGE_BYTES).ok()?;
    let program = String::from_utf8_lossy(&program);
    let words = program
        .split("eexec")
        .next()?
        .split(|c: char| c.is_whitespace() || c == '/')
        .filter(|it| !it.is_empty());
    let entry = |(dup, code, name, put): (&str, &str, &str, &str)| {
        let code = code.parse::<u8>().ok().filter(|_| (dup, put) == ("dup", "put"))?;
        Some((code.into(), glyph_text(file, name)?))
    };
    Some(words.tuple_windows().filter_map(entry).take(usize::from(u8::MAX) + 1).collect())
}

/// The text of a glyph name, by Adobe's conventions: `lessequal`, `uni2264`, `f_i`, `one.oldstyle`.
fn glyph_text(file: &Document, name: &str) -> Option<String> {
    let part_text = |part: &str| {
        let hex = part.strip_prefix("uni").and_then(|hex| u32::from_str_radix(hex, 16).ok());
        hex.and_then(char::from_u32).map(String::from).or_else(|| {
            let changes = dictionary! { "Differences" => vec![0.into(), Object::Name(part.into())] };
            decode(file, changes.into(), 0..=0).remove(&0)
        })
    };
    name.split('.').next()?.split('_').take(LONGEST_GLYPH_TEXT).map(part_text).collect()
}

fn decode(file: &Document, encoding: Object, codes: impl Iterator<Item = u8>) -> HashMap<u32, String> {
    let font = dictionary! { "Type" => "Font", "Encoding" => encoding };
    let Ok(encoding) = font.get_font_encoding(file) else { return HashMap::new() };
    let texts = codes.filter_map(|code| Some((code.into(), encoding.bytes_to_string(&[code]).ok()?)));
    texts.filter(|(_, text)| !text.is_empty()).collect()
}

const BULLET: char = '•';

#[derive(Clone, Copy)]
pub(super) enum CharacterSet {
    Letters,
    Symbol,
    /// Pictures, which in a specification serve as bullets.
    Dingbats,
}

impl CharacterSet {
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
        match (self, u32::from(c).wrapping_sub(SYMBOL_FONT_OFFSET)) {
            (_, 0x20) => ' ',
            // Where another font replaces a missing one, these codes are the bullets of Wingdings.
            (Self::Dingbats, 0..=0xff) | (Self::Letters, 0x6c | 0x6e | 0x76 | 0xa7 | 0xa8 | 0xd8 | 0xfc) => {
                BULLET
            }
            (_, code @ 0x21..=0xff) => typography::symbol_character(code as u8).unwrap_or(self.unknown()),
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

fn private_use_character(code: u8) -> char {
    char::from_u32(SYMBOL_FONT_OFFSET + u32::from(code)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// What an author typed for what a typesetter drew, such as a ligature.
pub(super) fn plain_text(text: &str) -> String {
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
