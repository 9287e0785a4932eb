//! PDF's text operators: where each glyph of a string lands.

use std::rc::Rc;

use super::PageFault;
use super::font::Font;
use super::geometry::Matrix;
use super::page_builder::{Glyph, PageBuilder};

/// In a string of more glyphs than this, character spacing spreads a word. In a shorter one, some
/// producers use it to move to the next word or column.
const LONGEST_POSITIONING_STRING: usize = 3;

#[derive(Clone)]
pub(super) struct Style {
    pub(super) font: Option<Rc<Font>>,
    pub(super) size: f32,
    character_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            font: None,
            size: 0.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
        }
    }
}

#[derive(Default)]
pub(super) struct Cursor {
    line: Matrix,
    /// How far along the line the next glyph goes.
    advance: f32,
}

impl Cursor {
    /// Carries out an operator that moves the cursor or sets the spacing, and ignores any other.
    pub(super) fn apply(&mut self, operator: &str, numbers: &[f32], style: &mut Style) {
        match (operator, numbers) {
            ("Tc", &[spacing]) => style.character_spacing = spacing,
            ("Tw", &[spacing]) => style.word_spacing = spacing,
            ("Tz", &[percent]) => style.stretch = percent / 100.0,
            ("TL", &[leading]) => style.leading = leading,
            ("Ts", &[rise]) => style.rise = rise,
            ("Tm", &[a, b, c, d, e, f]) => *self = Self { line: Matrix([a, b, c, d, e, f]), advance: 0.0 },
            ("Td", &[x, y]) => self.start_line(x, y),
            ("TD", &[x, y]) => {
                style.leading = -y;
                self.start_line(x, y);
            }
            ("T*" | "'", _) => self.start_line(0.0, -style.leading),
            ("\"", &[word, character]) => {
                (style.word_spacing, style.character_spacing) = (word, character);
                self.start_line(0.0, -style.leading);
            }
            _ => {}
        }
    }

    fn start_line(&mut self, x: f32, y: f32) {
        *self = Self { line: Matrix::shift(x, y).then(self.line), advance: 0.0 };
    }

    pub(super) fn kern(&mut self, thousandths: f32, style: &Style) {
        self.advance -= thousandths / 1000.0 * style.size * style.stretch;
    }

    pub(super) fn show(&mut self, string: &[u8], style: &Style, to_page: Matrix, builder: &mut PageBuilder) {
        let Some(font) = &style.font else {
            builder.fault = Some(PageFault::Font);
            return;
        };
        let matrix = self.line.then(to_page);
        let degrees = matrix.vector(style.size * style.stretch, 0.0).degrees();
        let size = matrix.vector(0.0, style.size * font.height).rotated_to(degrees).y.abs();
        let space = matrix.vector(font.space * style.size * style.stretch, 0.0).length();
        let codes = string.chunks(font.code_length);
        let spread = if codes.len() > LONGEST_POSITIONING_STRING { style.character_spacing } else { 0.0 };
        for code in codes {
            let (text, width) = font.glyph(code);
            let width = width * style.size;
            builder.add(Glyph {
                text,
                start: matrix.point(self.advance, style.rise).rotated_to(degrees),
                end: matrix
                    .point(self.advance + (width + spread) * style.stretch, style.rise)
                    .rotated_to(degrees)
                    .x,
                degrees,
                size,
                space,
                is_bold: font.is_bold,
            });
            let word_spacing = if code == b" " { style.word_spacing } else { 0.0 };
            self.advance += (width + style.character_spacing + word_spacing) * style.stretch;
        }
    }
}
