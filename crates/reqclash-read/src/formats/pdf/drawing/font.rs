//! What each code of a font stands for, and how wide it is.

use std::ops::Range;

use lopdf::{Dictionary, Document, Object};

use super::encoding::{self, CharacterSet, Encoding};
use crate::Limit;
use crate::formats::pdf::file;

/// The width of a space in ems, for a font that has none of its own.
const SPACE: f32 = 0.25;
const BOLD_NAMES: &[&str] = &["bold", "black", "heavy", "demi", "cmbx", "sfbx", "-medi"];

pub(super) struct Font {
    /// The bytes in one code.
    pub(super) code_length: usize,
    /// The width of a space, in units of the font's size.
    pub(super) space: f32,
    /// The height of an em, in the same units.
    pub(super) height: f32,
    pub(super) is_bold: bool,
    encoding: Encoding,
    character_set: CharacterSet,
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
        let character_set = CharacterSet::of(&name);
        let mut font = Self {
            code_length,
            space: SPACE,
            height: if file::name(file, entry, b"Subtype") == b"Type3" { widths.em() } else { 1.0 },
            is_bold: BOLD_NAMES.iter().any(|mark| name.contains(mark)),
            encoding: Encoding::load(file, entry, character_set)?,
            character_set,
            widths,
        };
        // TrueType fonts keep the space as their fourth glyph.
        let (text, width) = font.glyph(if code_length == 1 { b" " } else { &[0, 3] });
        font.space = if text == " " { width.max(SPACE * font.height) } else { SPACE * font.height };
        Ok(font)
    }

    /// Roughly how many bytes it takes up.
    pub(super) fn memory_bytes(&self) -> usize {
        self.encoding.memory_bytes() + self.widths.memory_bytes()
    }

    /// The text of a code, and its width in units of the font's size.
    pub(super) fn glyph(&self, code: &[u8]) -> (String, f32) {
        let number = code.iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
        let text = match self.encoding.text(number, code.len()) {
            Some(text) => {
                encoding::plain_text(&text.chars().map(|c| self.character_set.resolve(c)).collect::<String>())
            }
            None => self.character_set.unknown().into(),
        };
        (text, self.widths.of(number))
    }
}

/// Helvetica's widths from the space to the tilde. A file may leave out the widths of the standard fonts.
#[rustfmt::skip]
const HELVETICA: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];
/// The widths of the same characters in Times.
#[rustfmt::skip]
const TIMES: [u16; 95] = [
    250, 333, 408, 500, 500, 833, 778, 180, 333, 333, 500, 564, 250, 333, 250, 278, 500, 500, 500,
    500, 500, 500, 500, 500, 500, 500, 278, 278, 564, 564, 564, 444, 921, 722, 667, 667, 722, 611,
    556, 722, 722, 333, 389, 722, 611, 889, 722, 722, 556, 722, 667, 556, 611, 722, 722, 944, 722,
    722, 611, 333, 278, 333, 469, 500, 333, 444, 500, 444, 500, 444, 333, 500, 500, 278, 278, 500,
    278, 778, 500, 500, 500, 500, 333, 389, 278, 500, 500, 722, 500, 500, 444, 480, 200, 480, 541,
];
/// The width of every glyph in Courier.
const COURIER: f32 = 600.0;
/// The width assumed for a glyph outside the tables.
const TYPICAL: f32 = 500.0;
/// Widths are in thousandths of the font's size, unless the font has its own matrix.
const THOUSANDTH: f32 = 0.001;
/// A font has no more codes than this.
const CODES: usize = 1 << 16;

/// An estimated em in this range of the font's size means that the font has the usual scale.
const USUAL_EM: Range<f32> = 0.5..2.0;

/// The first and the last code that have a width, and that width.
type Run = (u32, u32, f32);

/// How far each glyph advances, from which the gaps between words are judged.
struct Widths {
    /// Sorted by code.
    runs: Vec<Run>,
    default: f32,
    /// What a width of 1 is, as a share of the font's size.
    unit: f32,
}

impl Widths {
    /// `name` is in lower case.
    fn simple(file: &Document, font: &Dictionary, name: &str) -> Self {
        let first = font.get_deref(b"FirstChar", file).ok().and_then(code).unwrap_or(0);
        let standard =
            |widths: [u16; 95]| (32..).zip(widths).map(|(code, width)| (code, code, width.into())).collect();
        let (runs, default) = match file::array(file, font, b"Widths") {
            [] if name.contains("courier") => (Vec::new(), COURIER),
            [] if name.contains("times") => (standard(TIMES), TYPICAL),
            [] => (standard(HELVETICA), TYPICAL),
            widths => (listed(file, first, widths).take(CODES).collect(), 0.0),
        };
        let unit = file::array(file, font, b"FontMatrix").first().and_then(|scale| scale.as_float().ok());
        Self { runs, default, unit: unit.unwrap_or(THOUSANDTH) }
    }

    fn composite(file: &Document, font: &Dictionary) -> Self {
        let mut entries = file::array(file, font, b"W").iter().map(|entry| file::resolve(file, entry));
        let mut runs = Vec::new();
        while let (Some(first), Some(next)) = (entries.next().and_then(code), entries.next()) {
            if let Object::Array(widths) = next {
                runs.extend(listed(file, first, widths).take(CODES.saturating_sub(runs.len())));
            } else if let (Some(last), Some(Ok(width))) = (code(next), entries.next().map(Object::as_float)) {
                runs.push((first, last, width));
            }
        }
        runs.sort_by_key(|&(first, ..)| first);
        let default = font.get_deref(b"DW", file).and_then(Object::as_float).unwrap_or(1000.0);
        Self { runs, default, unit: THOUSANDTH }
    }

    fn of(&self, code: u32) -> f32 {
        let before = &self.runs[..self.runs.partition_point(|&(first, ..)| first <= code)];
        let run = before.last().filter(|&&(_, last, _)| code <= last);
        run.map_or(self.default, |&(.., width)| width) * self.unit
    }

    /// The size of an em. A Type 3 font may use any scale, so this is estimated as twice the mean width.
    fn em(&self) -> f32 {
        let widths: Vec<_> =
            self.runs.iter().map(|&(.., width)| width).filter(|&width| width > 0.0).collect();
        let em = 2.0 * widths.iter().sum::<f32>() / widths.len().max(1) as f32 * self.unit.abs();
        if em == 0.0 || USUAL_EM.contains(&em) { 1.0 } else { em }
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(self.runs.as_slice())
    }
}

fn code(object: &Object) -> Option<u32> {
    object.as_i64().ok()?.try_into().ok()
}

fn listed(file: &Document, first: u32, widths: &[Object]) -> impl Iterator<Item = Run> {
    let widths = widths.iter().map(|width| file::resolve(file, width).as_float().unwrap_or(0.0));
    (first..u32::MAX).zip(widths).map(|(code, width)| (code, code, width))
}
