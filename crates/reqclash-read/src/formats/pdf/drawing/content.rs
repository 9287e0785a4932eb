//! Follows the drawing instructions of a page, and of the forms that it calls, within bounds.

use std::collections::HashMap;
use std::rc::Rc;
use std::{mem, ptr};

use lopdf::content::Content;
use lopdf::{Dictionary, Document, Object, Stream};

use super::font::Font;
use super::geometry::{Matrix, Path};
use super::page_builder::PageBuilder;
use super::text::{Cursor, Style};
use super::{Page, PageFault};
use crate::formats::pdf::file::{self, PageObject};
use crate::{Limit, limit};

/// The bytes counted against the limits for a glyph, which takes more in memory than in the file.
const GLYPH_COST: usize = 64;
/// The bytes counted for a saved graphics state.
const STATE_COST: usize = 64;
/// The bytes counted for drawing a page or a form, so that even empty ones cannot be drawn without end.
const FORM_COST: usize = 1024;
/// No filter makes data more than this many times longer, apart from its fixed overhead.
const FILTER_MOST_GROWTH: usize = 3;
/// The most bytes that a filter adds to empty data.
const FILTER_OVERHEAD: usize = 32;

/// What `q` saves and `Q` restores.
#[derive(Clone, Default)]
struct State {
    matrix: Matrix,
    style: Style,
}

impl State {
    /// A picture is drawn into the unit square.
    fn image_area(&self) -> f32 {
        let Matrix([a, b, c, d, ..]) = self.matrix;
        (a * d - b * c).abs()
    }
}

pub(super) struct Interpreter<'a> {
    file: &'a Document,
    fonts: HashMap<*const Dictionary, Rc<Font>>,
    /// The forms that are being drawn, outermost first.
    forms: Vec<&'a Stream>,
    builder: PageBuilder,
    page_budget: usize,
    file_budget: u64,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(file: &'a Document) -> Self {
        Self {
            file,
            fonts: HashMap::new(),
            forms: Vec::new(),
            builder: PageBuilder::default(),
            page_budget: 0,
            file_budget: limit::UNPACKED_BYTES,
        }
    }

    pub(super) fn page(&mut self, object: &PageObject<'a>) -> Result<Page, Limit> {
        (self.builder, self.forms, self.page_budget) =
            (PageBuilder::default(), Vec::new(), limit::PAGE_BYTES);
        self.spend(FORM_COST)?;
        let parts = match file::array(self.file, object.page, b"Contents") {
            [] => object.page.get(b"Contents").map_or(&[][..], std::slice::from_ref),
            parts => parts,
        };
        let mut content = Vec::new();
        for part in parts {
            match file::resolve(self.file, part) {
                Object::Stream(stream) => content.extend(self.unpack(stream)?),
                Object::Array(parts) if parts.is_empty() => {}
                _ => return Ok(Page { fault: Some(PageFault::Corrupt), ..Page::default() }),
            }
            content.push(b'\n');
        }
        self.run(&content, object.resources, State::default())?;
        // A bad checksum alone is no sign of damage, since some producers write wrong ones.
        if self.builder.fault.is_some() && parts.iter().any(|part| file::is_corrupt(self.file, part)) {
            return Ok(Page { fault: Some(PageFault::Corrupt), ..Page::default() });
        }
        Ok(mem::take(&mut self.builder).into_page())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Limit> {
        self.page_budget = self.page_budget.checked_sub(bytes).ok_or(Limit::Page)?;
        self.file_budget = self.file_budget.checked_sub(bytes as u64).ok_or(Limit::UnpackedSize)?;
        Ok(())
    }

    fn unpack(&mut self, stream: &Stream) -> Result<Vec<u8>, Limit> {
        let content = match stream.get_plain_content_with_limit(self.page_budget) {
            Err(error) if file::is_too_large(&error) => return Err(Limit::Page),
            content => content.unwrap_or_default(),
        };
        // The library returns what it could unpack without an error, so too short a result shows damage.
        if stream.content.len() > FILTER_MOST_GROWTH * content.len() + FILTER_OVERHEAD {
            self.builder.fault = Some(PageFault::Content);
        }
        self.spend(content.len().max(stream.content.len()))?;
        Ok(content)
    }

    fn run(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        mut state: State,
    ) -> Result<(), Limit> {
        let (mut saved, mut cursor, mut path) = (Vec::new(), Cursor::default(), Path::default());
        let mut is_in_text = false;
        for operation in Content::decode_iter(content) {
            let Ok(operation) = operation else {
                self.builder.fault = Some(PageFault::Content);
                break;
            };
            let (operator, operands) = (operation.operator.as_str(), operation.operands.as_slice());
            let numbers: Vec<f32> = operands.iter().filter_map(|operand| operand.as_float().ok()).collect();
            match (operator, numbers.as_slice()) {
                ("q", _) => {
                    self.spend(STATE_COST)?;
                    saved.push(state.clone());
                }
                ("Q", _) => state = saved.pop().unwrap_or(state),
                ("cm", &[a, b, c, d, e, f]) => state.matrix = Matrix([a, b, c, d, e, f]).then(state.matrix),

                // Only the end of a curve matters.
                ("m" | "c" | "v" | "y", &[.., x, y]) => path.move_to(state.matrix.point(x, y)),
                ("l", &[x, y]) => path.line_to(state.matrix.point(x, y)),
                ("h", _) => path.close(),
                ("re", &[x, y, width, height]) => {
                    path.move_to(state.matrix.point(x, y));
                    for (x, y) in [(x + width, y), (x + width, y + height), (x, y + height), (x, y)] {
                        path.line_to(state.matrix.point(x, y));
                    }
                }
                ("S" | "s" | "B" | "B*" | "b" | "b*", _) => {
                    self.builder.segments.extend(mem::take(&mut path).stroked())
                }
                ("f" | "F" | "f*", _) => self.builder.segments.extend(mem::take(&mut path).filled()),
                ("n", _) => path = Path::default(),

                ("BI", _) => self.builder.image_area += state.image_area(),
                ("Do", _) => self.draw_object(operands, resources, &state)?,
                ("BDC", _) => self.builder.actual_text = operands.last().and_then(actual_text),
                ("EMC", _) => self.builder.actual_text = None,

                ("BT", _) => (is_in_text, cursor) = (true, Cursor::default()),
                ("ET", _) => is_in_text = false,
                ("Tf", &[size]) => {
                    (state.style.font, state.style.size) = (self.font(operands, resources)?, size)
                }
                ("Tj" | "TJ" | "'" | "\"", _) => {
                    cursor.apply(operator, &numbers, &mut state.style);
                    self.show(operands, &state, &mut cursor)?;
                }
                _ => cursor.apply(operator, &numbers, &mut state.style),
            }
        }
        if is_in_text {
            self.builder.fault = Some(PageFault::Content);
        }
        Ok(())
    }

    fn show(&mut self, operands: &[Object], state: &State, cursor: &mut Cursor) -> Result<(), Limit> {
        let parts = match operands {
            [.., Object::Array(parts)] => parts,
            [.., string] => std::slice::from_ref(string),
            [] => operands,
        };
        for part in parts {
            if let Ok(string) = part.as_str() {
                self.spend(string.len().saturating_mul(GLYPH_COST))?;
                cursor.show(string, &state.style, state.matrix, &mut self.builder);
            } else if let Ok(thousandths) = part.as_float() {
                cursor.kern(thousandths, &state.style);
            }
        }
        Ok(())
    }

    /// The resource of this `kind` that the first operand names.
    fn resource(
        &self,
        kind: &[u8],
        operands: &[Object],
        among: Option<&'a Dictionary>,
    ) -> Option<&'a Object> {
        let name = operands.first()?.as_name().ok()?;
        file::dictionary(self.file, among?, kind)?.get_deref(name, self.file).ok()
    }

    fn font(
        &mut self,
        operands: &[Object],
        resources: Option<&'a Dictionary>,
    ) -> Result<Option<Rc<Font>>, Limit> {
        let Some(Object::Dictionary(entry)) = self.resource(b"Font", operands, resources) else {
            return Ok(None);
        };
        let key = ptr::from_ref(entry);
        if !self.fonts.contains_key(&key) {
            let font = Font::load(self.file, entry)?;
            self.spend(font.memory_bytes())?;
            self.fonts.insert(key, Rc::new(font));
        }
        Ok(self.fonts.get(&key).cloned())
    }

    fn draw_object(
        &mut self,
        operands: &[Object],
        resources: Option<&'a Dictionary>,
        state: &State,
    ) -> Result<(), Limit> {
        let Some(Object::Stream(object)) = self.resource(b"XObject", operands, resources) else {
            self.builder.fault = Some(PageFault::Content);
            return Ok(());
        };
        if file::name(self.file, &object.dict, b"Subtype") != b"Form" {
            self.builder.image_area += state.image_area();
            return Ok(());
        }
        if self.forms.iter().any(|&form| ptr::eq(form, object)) {
            return Ok(());
        }
        if self.forms.len() == limit::DEPTH {
            return Err(Limit::Depth);
        }
        self.spend(FORM_COST)?;
        let matrix = file::array(self.file, &object.dict, b"Matrix")
            .iter()
            .filter_map(|number| number.as_float().ok());
        let matrix = matrix.collect::<Vec<_>>().try_into().map(Matrix).unwrap_or_default();
        let state = State { matrix: matrix.then(state.matrix), style: state.style.clone() };
        let content = self.unpack(object)?;
        self.forms.push(object);
        self.run(&content, file::dictionary(self.file, &object.dict, b"Resources").or(resources), state)?;
        self.forms.pop();
        Ok(())
    }
}

fn actual_text(properties: &Object) -> Option<String> {
    lopdf::decode_text_string(properties.as_dict().ok()?.get(b"ActualText").ok()?).ok()
}
