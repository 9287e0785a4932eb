//! A whole document that was exported with a paragraph to a row. Most rows explain, and lists span rows.

use std::ops::Range;

use super::list::{self, ListRelation};
use crate::SkipKind;
use crate::parsed::{Entry, Parsed};
use crate::text::{id, label, sentence, wording};

/// Fewer rows do not show what kind of table they make.
const FEWEST_ROWS: usize = 20;
/// How many lead-ins and notes it takes to tell a document from requirements in the present tense.
const FEWEST_SIGNS: usize = 3;
/// The most words in a heading.
const LONGEST_HEADING: usize = 10;
/// The most words in a row that is taken for an item of a list without having a bullet.
const LONGEST_UNMARKED_ITEM: usize = 12;
/// The share of normative rows in a document. With fewer, the requirements are worded in some other way.
const NORMATIVE_PERCENT: Range<usize> = 10..50;

/// Whether some rows are normative but most are not, and there are lists or notes among them.
pub(crate) fn is_document(entries: &[Entry]) -> bool {
    let texts = || entries.iter().map(|entry| entry.text.as_str());
    entries.len() >= FEWEST_ROWS
        && texts().filter(|text| text.ends_with(':') || label::is_remark(text)).count() >= FEWEST_SIGNS
        && NORMATIVE_PERCENT
            .contains(&(texts().filter(|text| wording::is_normative(text)).count() * 100 / entries.len()))
}

/// Keeps the normative rows, each with the rows of its list.
pub(crate) fn read(mut parsed: Parsed) -> Parsed {
    let mut rest = std::mem::take(&mut parsed.entries).into_iter();
    let mut section = None;
    while let Some(mut entry) = rest.next() {
        let length = list_length(&entry, rest.as_slice());
        for item in rest.by_ref().take(length) {
            let text = label::after_bullet(&item.text).unwrap_or(&item.text);
            entry.text += &list::line(None, text);
            parsed.skip(item.place, "read with the row that introduces it", &item.text);
        }
        if label::is_remark(&entry.text) {
            parsed.skip(entry.place, "remark", &entry.text);
        } else if wording::is_normative(&entry.text) {
            parsed.entries.push(Entry { section: entry.section.or_else(|| section.clone()), ..entry });
        } else if is_heading(&entry, rest.as_slice().first()) {
            parsed.skip(entry.place, "heading", &entry.text);
            section = entry.id.map(|number| format!("{number} {}", entry.text));
        } else {
            parsed.skip_as(SkipKind::NotChosen, entry.place, "no word such as \"shall\"", &entry.text);
        }
    }
    parsed.order_skipped();
    parsed
}

/// How many of the rows after `lead_in` complete it.
fn list_length(lead_in: &Entry, rest: &[Entry]) -> usize {
    let is_within = |row: &Entry| {
        let own = lead_in.id.as_deref().filter(|_| is_marked(lead_in) || has_counter(row));
        own.is_none_or(|own| row.id.as_deref().is_some_and(|id| id.starts_with(own)))
    };
    let mut length = rest.iter().take_while(|row| is_marked(row) && is_within(row)).count();
    if length == 0 && lead_in.text.ends_with(':') {
        let is_item = |row: &&Entry| {
            row.text.split_whitespace().count() <= LONGEST_UNMARKED_ITEM
                && row.section == lead_in.section
                && !(wording::is_normative(&row.text)
                    || label::is_remark(&row.text)
                    || row.text.ends_with(':'))
        };
        length = rest.iter().take_while(is_item).count();
    }
    let items = rest[..length].iter().map(|row| row.text.as_str());
    if length > 0 && list::relation(&lead_in.text, items) == ListRelation::Joined { length } else { 0 }
}

/// Whether a row continues an earlier one, by its text or by an id such as `3.2.a`.
fn is_marked(row: &Entry) -> bool {
    label::after_bullet(&row.text).is_some()
        || (row.text.starts_with(char::is_lowercase) && !wording::is_normative(&row.text))
        || has_counter(row)
}

fn has_counter(row: &Entry) -> bool {
    let counter = row.id.as_deref().and_then(|id| id.rsplit_once('.')).map(|(_, last)| last);
    counter.is_some_and(|counter| counter.starts_with(|c: char| c.is_lowercase() || c == '*'))
}

fn is_heading(row: &Entry, next: Option<&Entry>) -> bool {
    let is_above = |own: &str| {
        next.and_then(|next| next.id.as_deref())
            .is_some_and(|next| id::ancestors(next).any(|above| above == own))
    };
    row.text.split_whitespace().count() <= LONGEST_HEADING
        && !sentence::is_finished(&row.text)
        && !row.text.ends_with(':')
        && row.id.as_deref().is_some_and(|own| id::is_section_number(own) && is_above(own))
}
