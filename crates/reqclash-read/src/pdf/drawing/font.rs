//! What each code of a font stands for, and how wide it is.

use lopdf::{Dictionary, Document, Object};

use super::characters::{self, Repertoire};
use super::encoding::Encoding;
use super::widths::Widths;
use crate::Limit;
use crate::pdf::file;

/// In ems, for a font that has no space of its own.
const SPACE: f32 = 0.25;
const BOLD_NAMES: &[&str] = &["bold", "black", "heavy", "demi", "cmbx", "sfbx", "-medi"];

pub(super) struct Font {
    /// In bytes.
    pub(super) code_length: usize,
    /// The width of a space, in units of the font's size.
    pub(super) space: f32,
    /// The height of an em, in the same units.
    pub(super) height: f32,
    pub(super) is_bold: bool,
    encoding: Encoding,
    repertoire: Repertoire,
    widths: Widths,
}

impl Font {
    pub(super) fn load(file: &Document, entry: &Dictionary) -> Result<Self, Limit> {
        let name = String::from_utf8_lossy(file::name(file, entry, b"BaseFont")).to_lowercase();
        let descendant =
            file::array(file, entry, b"DescendantFonts").first().map(|font| file::resolve(file, font));
        let (code_length, widths) = match descendant {
            Some(Object::Dictionary(descendant)) => (2, Widths::composite(file, descendant)),
            _ => (1, Widths::simple(file, entry, &name)),
        };
        let repertoire = Repertoire::of(&name);
        let mut font = Self {
            code_length,
            space: SPACE,
            height: if file::name(file, entry, b"Subtype") == b"Type3" { widths.em() } else { 1.0 },
            is_bold: BOLD_NAMES.iter().any(|mark| name.contains(mark)),
            encoding: Encoding::load(file, entry, repertoire)?,
            repertoire,
            widths,
        };
        // TrueType fonts keep the space as their fourth glyph.
        let (text, width) = font.glyph(if code_length == 1 { b" " } else { &[0, 3] });
        font.space = if text == " " { width.max(SPACE * font.height) } else { SPACE * font.height };
        Ok(font)
    }

    /// Roughly how many bytes it takes up.
    pub(super) fn footprint(&self) -> usize {
        self.encoding.footprint() + self.widths.footprint()
    }

    /// The text of a code, and its width in units of the font's size.
    pub(super) fn glyph(&self, code: &[u8]) -> (String, f32) {
        let number = code.iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
        let text = match self.encoding.text(number, code.len()) {
            Some(text) => {
                characters::plain(&text.chars().map(|c| self.repertoire.resolve(c)).collect::<String>())
            }
            None => self.repertoire.unknown().into(),
        };
        (text, self.widths.of(number))
    }
}
