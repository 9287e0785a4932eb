//! The characters of a paragraph as they would print with every tracked change accepted.

use itertools::Itertools;

use super::element::Element;
use super::field::Fields;
use super::style::{Look, Styles};
use super::{equation, symbol};
use crate::{id, normalize, superscript};

/// What becomes of some characters.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Shown,
    Raised,
    LeftOut(&'static str),
}

pub(super) const DELETED: &str = "tracked deletion";
const HIDDEN: &str = "hidden text";
const STRUCK: &str = "struck out";

#[derive(Default)]
pub(super) struct Text<'a> {
    /// Neighbours differ in their fate.
    spans: Vec<(Fate, String)>,
    pub(super) text_boxes: Vec<Element<'a>>,
    pub(super) is_contents: bool,
    /// Whether some of what is shown is neither bold nor in capitals.
    pub(super) has_light_type: bool,
    /// Word hides empty paragraphs in a list to set its counters.
    pub(super) has_hidden_mark: bool,
}

impl<'a> Text<'a> {
    /// Adds the runs of a paragraph whose style has this `look`.
    pub(super) fn add(
        &mut self,
        paragraph: Element<'a>,
        look: Look<'a>,
        styles: &Styles<'a>,
        fields: &mut Fields,
    ) {
        Runs { text: self, styles, fields }.read(paragraph, look, None);
        fields.end_paragraph();
        self.has_hidden_mark =
            paragraph.child("pPr").is_some_and(|mark| styles.of_run(mark, look).hidden == Some(true));
    }

    pub(super) fn is_blank(&self) -> bool {
        self.spans.iter().all(|(fate, text)| matches!(fate, Fate::LeftOut(_)) || text.trim().is_empty())
    }

    /// With its tabs and line breaks.
    pub(super) fn shown(&self) -> String {
        let shown = self.spans.iter().filter_map(|(fate, text)| match fate {
            Fate::Shown => Some(text.clone()),
            Fate::Raised => Some(superscript::write(text)),
            Fate::LeftOut(_) => None,
        });
        normalize::text(&shown.collect::<String>()).trim().to_owned()
    }

    /// Requirements tools such as RequisitePro put their id before the text, and hide it.
    pub(super) fn take_hidden_id(&mut self) -> Option<String> {
        let (fate, text) = self.spans.first()?;
        let tag = text.trim().trim_matches(['[', ']', ':']);
        let is_tag = *fate == Fate::LeftOut(HIDDEN) && id::is_id(tag) && !id::is_number(tag);
        let tag = (is_tag && !self.shown().is_empty()).then(|| tag.to_owned())?;
        self.spans.remove(0);
        Some(tag)
    }

    /// Each reason for which something is left out, with all that it applies to.
    pub(super) fn left_out(&self) -> impl Iterator<Item = (&'static str, String)> {
        [DELETED, HIDDEN, STRUCK].into_iter().filter_map(|why| {
            let spans = self.spans.iter().filter(|(fate, _)| *fate == Fate::LeftOut(why));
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
    fn read(&mut self, parent: Element<'a>, look: Look<'a>, removed: Option<&'static str>) {
        for element in parent.children() {
            let characters = element.0.text().unwrap_or_default();
            match element.name() {
                "oMath" => self.push(&equation::write(element), Look::default(), removed),
                _ if !element.is_words() => self.read(element, look, removed),
                "pPr" | "rPr" | "sdtEndPr" | "rt" => {}
                // What follows is a prompt such as "Click to enter text".
                "sdtPr" if element.switch("showingPlcHdr") == Some(true) => break,
                "r" => {
                    let look = self.styles.of_run(element, look);
                    let hidden = (look.hidden == Some(true)).then_some(HIDDEN);
                    let struck = (look.struck == Some(true)).then_some(STRUCK);
                    self.read(element, look, removed.or(hidden).or(struck));
                }
                "del" | "moveFrom" => self.read(element, look, Some(DELETED)),
                "t" | "delText" => self.push(&characters.replace(['\n', '\r'], " "), look, removed),
                "tab" | "ptab" => self.push("\t", Look::default(), removed),
                "br" | "cr" => self.push("\n", Look::default(), removed),
                "noBreakHyphen" => self.push("-", look, removed),
                "sym" => {
                    let code = element.attribute("char").and_then(|code| u32::from_str_radix(code, 16).ok());
                    let symbol = String::from_iter(code.and_then(char::from_u32));
                    self.push(&symbol, Look { font: element.attribute("font"), ..look }, removed);
                }
                "fldChar" => self.fields.mark(element.attribute("fldCharType").unwrap_or_default()),
                "instrText" => self.fields.instruct(characters),
                "txbxContent" if removed.is_none() => self.text.text_boxes.push(element),
                _ => self.read(element, look, removed),
            }
        }
    }

    fn push(&mut self, characters: &str, look: Look, removed: Option<&'static str>) {
        if self.fields.is_in_instruction() {
            return;
        }
        let is_visible = removed.is_none() && !characters.trim().is_empty();
        self.text.is_contents |= is_visible && self.fields.is_in_contents();
        self.text.has_light_type |= is_visible && look.strong != Some(true);

        let fate =
            removed.map_or(if look.raised == Some(true) { Fate::Raised } else { Fate::Shown }, Fate::LeftOut);
        let characters = characters.chars().map(|character| symbol::shown(character, look.font));
        match self.text.spans.last_mut() {
            Some((last, text)) if *last == fate => text.extend(characters),
            _ => self.text.spans.push((fate, characters.collect())),
        }
    }
}
