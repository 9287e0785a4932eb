//! Decides what a paragraph is: a heading, an item of a list, or running text.

use itertools::Itertools;

use super::numbering::Number;
use super::style::ParagraphLayout;
use crate::Place;
use crate::prose::Passage;
use crate::prose::wrapping::{self, Line};
use crate::text::{id, sentence, wording};

/// The most words in a heading that has no heading style.
const LONGEST_HEADING: usize = 12;

const APPENDICES: &[&str] = &["appendix", "annex"];

pub(super) struct Paragraph<'a> {
    /// Trimmed, with its tabs and line breaks.
    pub(super) text: String,
    pub(super) layout: ParagraphLayout<'a>,
    pub(super) number: Option<Number>,
    pub(super) hidden_id: Option<String>,
    pub(super) is_strong: bool,
}

impl Paragraph<'_> {
    pub(super) fn label(&self) -> Option<&str> {
        let shown = self.number.as_ref().map(|number| number.label.as_str());
        self.hidden_id.as_deref().or(shown).filter(|label| !label.is_empty())
    }

    /// Whether its label is an id rather than a bullet or a counter. It may then stand without any text.
    pub(super) fn has_id(&self) -> bool {
        self.bare_label()
            .is_some_and(|label| label.contains(char::is_numeric) && label.parse::<u32>().is_err())
    }

    /// Whether it has a heading style, or is a number and a few words in bold or capitals.
    pub(super) fn is_heading(&self) -> bool {
        let is_manual_heading = self.is_strong
            && (self.opening_number().is_some_and(id::is_section_number)
                || wording::opens_with(&self.text, APPENDICES))
            && self.text.split_whitespace().count() <= LONGEST_HEADING
            && !(sentence::is_finished(&self.text) || wording::is_normative(&self.text));
        !self.text.is_empty() && (self.layout.is_heading() || is_manual_heading)
    }

    /// A heading without a style counts only with a dotted number, since "3" may also be a real chapter's.
    pub(super) fn section_number(&self) -> Option<&str> {
        self.opening_number().filter(|number| self.layout.is_heading() || number.contains('.'))
    }

    fn opening_number(&self) -> Option<&str> {
        let first_word = self.text.split_whitespace().next().map(|word| word.trim_end_matches(['.', ':']));
        self.bare_label().or(first_word.filter(|word| id::is_id(word)))
    }

    /// The indent and level of a list item. A greater rank means deeper nesting.
    pub(super) fn rank(&self) -> Option<(i32, usize)> {
        let number = self.number.as_ref().filter(|_| self.label().is_some() && !self.has_id())?;
        Some((number.indent.unwrap_or(0), number.level))
    }

    /// Its passages: several, where line breaks are used as paragraph marks. The first has the label.
    pub(super) fn passages(&self, place: &Place) -> Vec<Passage> {
        let texts = self.text.lines().map(respaced).filter(|text| !text.is_empty());
        let lines: Vec<_> =
            texts.map(|text| Line { place: place.clone(), text, has_hard_break: true }).collect();
        let mut passages = wrapping::passages(&lines).into_iter();
        let first = passages.next().unwrap_or_else(|| Passage::new(place.clone(), ""));
        // "Requirement 12:" is one id.
        let label = self
            .label()
            .map(|label| if self.has_id() { label.split_whitespace().join("-") } else { label.to_owned() });
        [Passage { label, ..first }].into_iter().chain(passages).collect()
    }

    fn bare_label(&self) -> Option<&str> {
        Some(self.label()?.trim_matches(|c: char| !c.is_alphanumeric())).filter(|label| !label.is_empty())
    }
}

/// The line with single spaces, except for a tab that sets off an id.
fn respaced(line: &str) -> String {
    let tab = line.trim().split_once('\t').filter(|(id, _)| id::is_id(id));
    match tab {
        Some((id, rest)) => format!("{id}\t{}", rest.split_whitespace().join(" ")),
        None => line.split_whitespace().join(" "),
    }
}
