//! The characters of a paragraph as they would print with every tracked change accepted.

use itertools::Itertools;

use super::element::Element;
use super::style::{RunFormat, Styles};
use crate::limit;
use crate::text::typography::{self, SYMBOL_FONT_OFFSET};
use crate::text::{id, normalize, wording};

/// How a span of characters appears in print.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Visibility {
    Shown,
    Raised,
    LeftOut(&'static str),
}

pub(super) const DELETED: &str = "tracked deletion";
const HIDDEN: &str = "hidden text";
const STRUCK: &str = "struck out";

#[derive(Default)]
pub(super) struct Text<'a> {
    /// Adjacent spans differ in their visibility.
    spans: Vec<(Visibility, String)>,
    pub(super) text_boxes: Vec<Element<'a>>,
    pub(super) is_contents: bool,
    /// Whether some of what is shown is neither bold nor in capitals.
    pub(super) has_regular_text: bool,
    /// Word hides empty paragraphs in a list to set its counters.
    pub(super) has_hidden_mark: bool,
}

impl<'a> Text<'a> {
    /// Adds the runs of a paragraph whose style has this `format`.
    pub(super) fn add(
        &mut self,
        paragraph: Element<'a>,
        format: RunFormat<'a>,
        styles: &Styles<'a>,
        fields: &mut Fields,
    ) {
        Runs { text: self, styles, fields }.read(paragraph, format, None);
        fields.end_paragraph();
        self.has_hidden_mark =
            paragraph.child("pPr").is_some_and(|mark| styles.of_run(mark, format).hidden == Some(true));
    }

    pub(super) fn is_blank(&self) -> bool {
        self.spans
            .iter()
            .all(|(visibility, text)| matches!(visibility, Visibility::LeftOut(_)) || text.trim().is_empty())
    }

    /// The visible text, with its tabs and line breaks.
    pub(super) fn shown(&self) -> String {
        let shown = self.spans.iter().filter_map(|(visibility, text)| match visibility {
            Visibility::Shown => Some(text.clone()),
            Visibility::Raised => Some(typography::superscript(text)),
            Visibility::LeftOut(_) => None,
        });
        normalize::text(&shown.collect::<String>()).trim().to_owned()
    }

    /// Requirements tools such as RequisitePro put their id before the text, and hide it.
    pub(super) fn take_hidden_id(&mut self) -> Option<String> {
        let (visibility, text) = self.spans.first()?;
        let tag = text.trim().trim_matches(['[', ']', ':']);
        let is_tag = *visibility == Visibility::LeftOut(HIDDEN) && id::is_id(tag) && !id::is_number(tag);
        let tag = (is_tag && !self.shown().is_empty()).then(|| tag.to_owned())?;
        self.spans.remove(0);
        Some(tag)
    }

    /// Each reason for which something is left out, with all that it applies to.
    pub(super) fn left_out(&self) -> impl Iterator<Item = (&'static str, String)> {
        [DELETED, HIDDEN, STRUCK].into_iter().filter_map(|why| {
            let spans = self.spans.iter().filter(|(visibility, _)| *visibility == Visibility::LeftOut(why));
            let text = spans.map(|(_, text)| text.trim()).filter(|text| !text.is_empty()).join(" … ");
            (!text.is_empty()).then(|| (why, normalize::text(&text).into_owned()))
        })
    }
}

struct Runs<'r, 'a> {
    text: &'r mut Text<'a>,
    styles: &'r Styles<'a>,
    fields: &'r mut Fields,
}

impl<'a> Runs<'_, 'a> {
    /// `removed` is why all of `parent` is left out, if it is.
    fn read(&mut self, parent: Element<'a>, format: RunFormat<'a>, removed: Option<&'static str>) {
        for element in parent.children() {
            let characters = element.0.text().unwrap_or_default();
            match element.name() {
                "oMath" => self.push(&equation(element), RunFormat::default(), removed),
                _ if !element.is_in_word_namespace() => self.read(element, format, removed),
                "pPr" | "rPr" | "sdtEndPr" | "rt" => {}
                // What follows is a prompt such as "Click to enter text".
                "sdtPr" if element.switch("showingPlcHdr") == Some(true) => break,
                "r" => {
                    let format = self.styles.of_run(element, format);
                    let hidden = (format.hidden == Some(true)).then_some(HIDDEN);
                    let struck = (format.struck == Some(true)).then_some(STRUCK);
                    self.read(element, format, removed.or(hidden).or(struck));
                }
                "del" | "moveFrom" => self.read(element, format, Some(DELETED)),
                "t" | "delText" => self.push(&characters.replace(['\n', '\r'], " "), format, removed),
                "tab" | "ptab" => self.push("\t", RunFormat::default(), removed),
                "br" | "cr" => self.push("\n", RunFormat::default(), removed),
                "noBreakHyphen" => self.push("-", format, removed),
                "sym" => {
                    let code = element.attribute("char").and_then(|code| u32::from_str_radix(code, 16).ok());
                    let symbol = String::from_iter(code.and_then(char::from_u32));
                    self.push(&symbol, RunFormat { font: element.attribute("font"), ..format }, removed);
                }
                "fldChar" => self.fields.mark(element.attribute("fldCharType").unwrap_or_default()),
                "instrText" => self.fields.add_instruction(characters),
                "txbxContent" if removed.is_none() => self.text.text_boxes.push(element),
                _ => self.read(element, format, removed),
            }
        }
    }

    fn push(&mut self, characters: &str, format: RunFormat, removed: Option<&'static str>) {
        if self.fields.is_in_instruction() {
            return;
        }
        let is_visible = removed.is_none() && !characters.trim().is_empty();
        self.text.is_contents |= is_visible && self.fields.is_in_contents();
        self.text.has_regular_text |= is_visible && format.strong != Some(true);

        let visibility = removed.map_or(
            if format.raised == Some(true) { Visibility::Raised } else { Visibility::Shown },
            Visibility::LeftOut,
        );
        let characters = characters.chars().map(|character| shown_in_font(character, format.font));
        match self.text.spans.last_mut() {
            Some((last, text)) if *last == visibility => text.extend(characters),
            _ => self.text.spans.push((visibility, characters.collect())),
        }
    }
}

const CONTENTS: &[&str] = &["toc", "index", "toa"];

/// The fields that are open, outermost first. A field is an instruction and then its result, between marks
/// that may lie paragraphs apart.
#[derive(Default)]
pub(super) struct Fields(Vec<Field>);

enum Field {
    Instruction(String),
    Result { is_contents: bool },
}

impl Fields {
    fn mark(&mut self, kind: &str) {
        match kind {
            "begin" if self.0.len() < limit::DEPTH => self.0.push(Field::Instruction(String::new())),
            "separate" => self.0.last_mut().into_iter().for_each(Field::end_instruction),
            "end" => drop(self.0.pop()),
            _ => {}
        }
    }

    fn add_instruction(&mut self, text: &str) {
        if let Some(Field::Instruction(instruction)) = self.0.last_mut() {
            instruction.push_str(text);
        }
    }

    /// Keeps a field that lost its other marks from hiding the rest of the document.
    fn end_paragraph(&mut self) {
        self.0.iter_mut().for_each(Field::end_instruction);
    }

    fn is_in_instruction(&self) -> bool {
        self.0.iter().any(|field| matches!(field, Field::Instruction(_)))
    }

    fn is_in_contents(&self) -> bool {
        self.0.iter().any(|field| matches!(field, Field::Result { is_contents: true }))
    }
}

impl Field {
    fn end_instruction(&mut self) {
        if let Self::Instruction(instruction) = self {
            *self = Self::Result { is_contents: wording::opens_with(instruction, CONTENTS) };
        }
    }
}

/// Writes an equation on one line, so that a half does not read as 12.
fn equation(element: Element) -> String {
    let part = |name| element.child(name).map(equation).unwrap_or_default();
    let operand = |name| match part(name) {
        text if text.chars().all(|c| c.is_alphanumeric() || c == '.') => text,
        text => format!("({text})"),
    };
    match element.name() {
        "t" => element.raw_text(),
        "del" | "moveFrom" => String::new(),
        "f" => format!("{}/{}", operand("num"), operand("den")),
        "sup" => typography::superscript(&element.children().map(equation).join("")),
        "rad" => format!("{}√{}", typography::superscript(&part("deg")), operand("e")),
        "nary" => {
            format!(
                "{}{}{} {}",
                equation_sign(element, "naryPr", "chr", "∫"),
                part("sub"),
                part("sup"),
                part("e")
            )
        }
        "d" => {
            let (open, close) =
                (equation_sign(element, "dPr", "begChr", "("), equation_sign(element, "dPr", "endChr", ")"));
            format!("{open}{}{close}", element.all("e").map(equation).join(", "))
        }
        _ => element.children().map(equation).join(""),
    }
}

fn equation_sign<'a>(
    element: Element<'a>,
    properties: &'static str,
    name: &'static str,
    usual: &'a str,
) -> &'a str {
    element.child(properties).and_then(|properties| properties.value(name)).unwrap_or(usual)
}

/// What is seen where `character` is set in `font`. Word stores the codes of a symbol font either as they
/// are or in the private use area.
fn shown_in_font(character: char, font: Option<&str>) -> char {
    let Ok(code) =
        u8::try_from(u32::from(character).checked_sub(SYMBOL_FONT_OFFSET).unwrap_or(character.into()))
    else {
        return character;
    };
    match font.unwrap_or_default() {
        "Symbol" => typography::symbol_character(code).unwrap_or(character),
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
