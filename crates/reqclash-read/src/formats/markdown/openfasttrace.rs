//! The items of OpenFastTrace: a line with an id such as `req~name~1`, a description, and keyword fields.

use itertools::Itertools;

use super::outline::{Part, Role};
use crate::Place;
use crate::parsed::{Entry, Parsed};
use crate::prose::wrapping::Line;
use crate::table::Row;
use crate::text::deleted;

const DESCRIPTION: &str = "Description";
const COVERS: &str = "Covers";
const STATUS: &str = "Status";
/// The fields whose values are paragraphs.
const PROSE_FIELDS: &[&str] = &[DESCRIPTION, "Rationale", "Comment"];
/// The fields whose values are words, on the keyword's line or in a list below it.
const LIST_FIELDS: &[&str] = &[STATUS, COVERS, "Depends", "Needs", "Tags"];

const OUTSIDE: &str = "outside the OpenFastTrace items";

pub(super) fn has_items(parts: &[Part]) -> bool {
    parts.iter().any(|part| matches!(part, Part::Text(Role::Paragraph, lines) if lines.iter().any(|line| is_id(&line.text))))
}

/// If a comment switches reading off or on, why what follows is left out.
pub(super) fn suspension(comment: &str) -> Option<Option<&'static str>> {
    comment.split_whitespace().find_map(|word| match word {
        "oft:off" => Some(Some("switched off by oft:off")),
        "oft:on" => Some(None),
        _ => None,
    })
}

pub(super) fn read(parts: Vec<Part>) -> Parsed {
    let mut reader = Reader::default();
    reader.parsed.renames_repeated_ids = true;
    for part in parts {
        match part {
            Part::Text(Role::Heading, lines) => reader.heading(&lines),
            Part::Text(role, lines) => reader.text(&role, &lines),
            Part::Table(rows) => rows.iter().for_each(|row| reader.row(row)),
            Part::Skipped { place, why, text } => reader.parsed.skip(place, why, &text),
        }
    }
    reader.end_item();
    reader.take_heading_as_section();
    reader.parsed
}

/// Whether `text` has the form `type~name~revision`.
fn is_id(text: &str) -> bool {
    text.split('~').collect_tuple().is_some_and(|(kind, name, revision)| {
        !kind.is_empty()
            && kind.chars().all(char::is_alphabetic)
            && name.starts_with(char::is_alphanumeric)
            && !name.contains(char::is_whitespace)
            && revision.parse::<u32>().is_ok()
    })
}

#[derive(Default)]
struct Reader {
    parsed: Parsed,
    section: Option<String>,
    /// The heading just read: the title of an item if one follows, or else a section.
    heading: Option<(Place, String)>,
    item: Option<Item>,
}

impl Reader {
    fn heading(&mut self, lines: &[Line]) {
        self.end_item();
        self.take_heading_as_section();
        self.heading = lines.first().map(|first| (first.place.clone(), joined(lines)));
    }

    fn text(&mut self, role: &Role, lines: &[Line]) {
        let is_item_id = |line: &Line| matches!(role, Role::Paragraph) && is_id(&line.text);
        for mut lines in lines.chunk_by(|_, next| !is_item_id(next)) {
            if let Some((first, rest)) = lines.split_first().filter(|(first, _)| is_item_id(first)) {
                self.end_item();
                self.item = Some(Item::new(first, self.heading.take().map(|(_, title)| title)));
                lines = rest;
            }
            match (&mut self.item, lines.first()) {
                (Some(item), _) => item.add(role, lines),
                (None, Some(first)) => self.skip_outside(first.place.clone(), &joined(lines)),
                (None, None) => {}
            }
        }
    }

    fn row(&mut self, row: &Row) {
        match &mut self.item {
            Some(item) => item.append("\n", &row.summary()),
            None => self.skip_outside(row.place.clone(), &row.summary()),
        }
    }

    fn skip_outside(&mut self, place: Place, text: &str) {
        self.take_heading_as_section();
        self.parsed.skip(place, OUTSIDE, text);
    }

    fn take_heading_as_section(&mut self) {
        if let Some((place, heading)) = self.heading.take() {
            self.parsed.skip(place, "heading", &heading);
            self.section = Some(heading);
        }
    }

    fn end_item(&mut self) {
        let Some(item) = self.item.take() else { return };
        let text = item.field(DESCRIPTION).or_else(|| item.title.clone());
        match text {
            _ if item.field(STATUS).is_some_and(|status| status.eq_ignore_ascii_case("rejected")) => {
                self.parsed.skip(item.place, "rejected", &item.id);
            }
            None => self.parsed.skip(item.place, "id without text", &item.id),
            Some(text) if deleted::is_placeholder(&text) => self.parsed.skip(item.place, "deleted", &item.id),
            Some(text) => self.parsed.entries.push(Entry {
                parent: item.field(COVERS),
                attributes: item.attributes(),
                id: Some(item.id),
                title: item.title,
                section: self.section.clone(),
                ..Entry::new(item.place, &text)
            }),
        }
    }
}

struct Item {
    id: String,
    place: Place,
    title: Option<String>,
    /// In the order of the file. The last is the one that is being read.
    fields: Vec<(&'static str, String)>,
}

impl Item {
    fn new(id: &Line, title: Option<String>) -> Self {
        Self { id: id.text.clone(), place: id.place.clone(), title, fields: Vec::new() }
    }

    fn add(&mut self, role: &Role, lines: &[Line]) {
        for (index, line) in lines.iter().enumerate() {
            let keyword =
                |name: &&'static str| Some((*name, line.text.strip_prefix(name)?.strip_prefix(':')?));
            let is_listing = self.fields.last().is_some_and(|(name, _)| LIST_FIELDS.contains(name));
            let is_bulleted = index == 0 && matches!(role, Role::Item { .. });
            match (PROSE_FIELDS.iter().chain(LIST_FIELDS).find_map(keyword).filter(|_| !is_bulleted), role) {
                (Some((name, value)), _) => self.fields.push((name, value.trim().to_owned())),
                (None, Role::Item { .. }) if is_listing => self.append(", ", &line.text),
                (None, _) if is_listing => self.fields.push((DESCRIPTION, line.text.clone())),
                (None, _) if index > 0 => self.append(" ", &line.text),
                (None, Role::Item { marker, .. }) => self.append("\n", &format!("{marker} {}", line.text)),
                (None, _) => self.append("\n", &line.text),
            }
        }
    }

    fn append(&mut self, separator: &str, text: &str) {
        match self.fields.last_mut() {
            Some((_, value)) if value.is_empty() => value.push_str(text),
            Some((_, value)) => value.extend([separator, text]),
            None => self.fields.push((DESCRIPTION, text.to_owned())),
        }
    }

    fn field(&self, name: &str) -> Option<String> {
        let values = self.fields.iter().filter(|(field, value)| *field == name && !value.is_empty());
        let separator = if LIST_FIELDS.contains(&name) { ", " } else { "\n" };
        Some(values.map(|(_, value)| value).join(separator)).filter(|value| !value.is_empty())
    }

    /// An item that states no status is approved.
    fn attributes(&self) -> Vec<(String, String)> {
        let value = |name| self.field(name).or_else(|| (name == STATUS).then(|| "approved".to_owned()));
        let names = LIST_FIELDS.iter().chain(PROSE_FIELDS).filter(|&&name| name != DESCRIPTION);
        names.filter_map(|&name| Some((name.to_owned(), value(name)?))).collect()
    }
}

fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| &line.text).join(" ")
}
