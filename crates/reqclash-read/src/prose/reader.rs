//! Walks through a document, and keeps track of what its headings and captions say about the text below.

use super::ids::Ids;
use super::list::{Piece, Text};
use super::{Block, Passage, tables};
use crate::Place;
use crate::parsed::{Entry, Parsed};
use crate::table::{self, Role, Row};
use crate::text::{deleted, id, label, sentence, wording};

const NOT_NORMATIVE: &str = "no id, and no word such as \"shall\"";

/// A document with this many ids is taken to give one to each of its requirements.
const MANY_IDS: usize = 10;

pub(super) struct Reader<'a> {
    parsed: Parsed,
    ids: &'a Ids,
    section: Option<String>,
    caption: Option<Caption>,
    /// The depth and the alias of a lead-in whose items are being read.
    lead_in: Option<(usize, String)>,
    /// Whether the last thing read was a requirement, which the fields below it describe.
    follows_entry: bool,
    /// Whether every paragraph has a number, in which case the numbers are ids.
    is_numbered_list: bool,
    /// Whether several lists count from 1, in which case their numbers are no ids.
    numbering_restarts: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn read(pieces: &[Piece], ids: &'a Ids) -> Parsed {
        let texts = || pieces.iter().filter_map(Piece::text);
        let mut reader = Self {
            parsed: Parsed { renames_repeated_ids: true, ..Parsed::default() },
            ids,
            section: None,
            caption: None,
            lead_in: None,
            follows_entry: false,
            is_numbered_list: texts().all(|text| text.id.is_some()),
            numbering_restarts: texts().filter(|text| text.counter() == Some(1)).count() > 1,
        };
        for (at, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) => reader.text(text, &pieces[at + 1..]),
                Piece::Other(Block::Heading(heading)) => reader.heading(heading),
                Piece::Other(Block::Table(rows)) => reader.table(rows),
                Piece::Other(Block::Skipped { place, why, text }) => {
                    reader.parsed.skip(place.clone(), why, text)
                }
                Piece::Other(Block::Paragraph(_) | Block::Item { .. }) => {}
            }
        }
        reader.replace_caption(None);
        reader.drop_narrative();
        reader.parsed
    }

    /// In a document with many ids, a sentence with no id and only "will", "may" or "should" is explanation.
    fn drop_narrative(&mut self) {
        if self.parsed.entries.iter().filter(|entry| entry.id.is_some()).count() < MANY_IDS {
            return;
        }
        let is_narrative = |entry: &mut Entry| entry.id.is_none() && !wording::is_mandatory(&entry.text);
        for entry in self.parsed.entries.extract_if(.., is_narrative).collect::<Vec<_>>() {
            self.parsed.skip(
                entry.place,
                "no id, unlike others here, and no \"shall\" or \"must\"",
                &entry.text,
            );
        }
        self.parsed.order_skipped();
    }

    fn heading(&mut self, heading: &Passage) {
        let whole =
            heading.label.iter().chain([&heading.text]).map(|part| part.trim()).collect::<Vec<_>>().join(" ");
        let (number, name) = match whole.split_once(char::is_whitespace) {
            Some((number, name)) if id::is_section_number(number) => {
                (Some(number.trim_end_matches('.')), name.trim())
            }
            _ => (None, whole.as_str()),
        };
        (self.lead_in, self.follows_entry) = (None, false);
        let named = self.ids.in_heading(name);
        let (id, title) = named.map_or((number, name), |(id, title)| (Some(id), title));
        if wording::is_normative(title)
            && (named.is_some() || sentence::is_finished(title) || title.contains(" shall "))
        {
            self.replace_caption(None);
            return self.add_entry(heading.place.clone(), id.map(str::to_owned), None, title);
        }
        self.parsed.skip(heading.place.clone(), "heading", &whole);
        if let Some((id, title)) = named {
            let caption = Caption::new(id, title, &heading.place);
            return self.replace_caption(Some(Caption {
                number: number.map(str::to_owned),
                is_heading: true,
                ..caption
            }));
        }
        let above = self.caption.as_ref().and_then(|caption| caption.number.as_deref());
        if !number.is_some_and(|number| id::ancestors(number).any(|it| Some(it) == above)) {
            self.replace_caption(None);
        }
        self.section = Some(whole.trim_end_matches(':').to_owned());
    }

    fn text(&mut self, text: &Text, rest: &[Piece]) {
        self.lead_in.take_if(|(depth, _)| text.depth <= *depth);
        let entries = self.parsed.entries.len();
        let Passage { text: words, place, .. } = &text.passage;
        if label::is_remark(words) {
            self.add_field(words);
            self.parsed.skip(place.clone(), "remark", words);
        } else if let Some(id) =
            text.id.as_ref().filter(|_| text.counter().is_none() || !self.numbering_restarts)
        {
            self.labelled(id, text, rest);
        } else {
            self.unlabelled(text, rest);
        }
        if let Some(entry) = self.parsed.entries[entries..].last_mut().filter(|_| text.has_children) {
            let alias = format!("\0{entries}");
            entry.aliases.push(alias.clone());
            self.lead_in = Some((text.depth, alias));
        }
    }

    fn labelled(&mut self, id: &str, text: &Text, rest: &[Piece]) {
        let Passage { text: words, place, .. } = &text.passage;
        let has_body = rest.first().and_then(Piece::text).is_some_and(|next| next.id.is_none());
        if words.is_empty() || (text.is_named() && has_body && is_title(words)) {
            self.replace_caption(Some(Caption::new(id, words, place)));
        } else if deleted::is_placeholder(words) {
            self.skip(place.clone(), "deleted", &format!("{id} {words}"));
        } else if text.is_named() || self.is_numbered_list || wording::is_normative(words) {
            if text.is_named() {
                self.replace_caption(None);
            }
            let (title, words) =
                label::title(words).map_or((None, &**words), |(title, rest)| (Some(title), rest));
            self.add_entry(place.clone(), Some(id.to_owned()), title.map(str::to_owned), words);
        } else {
            self.skip(place.clone(), "no word such as \"shall\"", &format!("{id} {words}"));
        }
    }

    fn unlabelled(&mut self, text: &Text, rest: &[Piece]) {
        let Passage { text: words, place, .. } = &text.passage;
        let field = label::field(words).filter(|(_, value)| !value.is_empty());
        match field.map(|(name, value)| (table::role(name), value)) {
            Some((Some(Role::Id | Role::RequirementId), id)) if id::is_id(id) => {
                return self.replace_caption(Some(Caption::new(id, "", place)));
            }
            Some((Some(Role::Title), title)) if !wording::is_normative(title) => {
                self.caption.iter_mut().for_each(|caption| caption.title = Some(title.to_owned()));
                return self.parsed.skip(place.clone(), "title", words);
            }
            Some((Some(Role::Text), value)) if self.has_unused_caption() || wording::is_normative(value) => {
                return self.add_entry(place.clone(), None, None, value);
            }
            Some((_, value)) if !wording::is_normative(value) && self.add_field(words) => {
                return self.parsed.skip(place.clone(), "field", words);
            }
            _ => {}
        }
        let is_normative = wording::is_normative(words);
        let is_captioned =
            self.has_unused_caption() && (is_normative || (field.is_none() && self.is_only_body(rest)));
        if self.has_unused_caption() && deleted::is_placeholder(words) {
            self.skip(place.clone(), "deleted", words);
        } else if is_captioned || (is_normative && text.depth > 0) {
            self.add_entry(place.clone(), None, None, words);
        } else {
            self.sentences(&text.passage);
        }
    }

    fn sentences(&mut self, passage: &Passage) {
        let paragraph = passage.text.lines().next().unwrap_or_default();
        for range in sentence::split(paragraph) {
            // The last sentence introduces the list.
            let end = if range.end == paragraph.len() { passage.text.len() } else { range.end };
            let (place, sentence) = (passage.place_at(range.start), &passage.text[range.start..end]);
            if wording::is_normative(sentence) {
                self.add_entry(place, None, None, sentence);
            } else if !sentence.trim().is_empty() {
                self.skip(place, NOT_NORMATIVE, sentence);
            }
        }
    }

    fn table(&mut self, rows: &[Row]) {
        (self.lead_in, self.follows_entry) = (None, false);
        let Some(mut parsed) = tables::requirements(rows) else {
            return rows.iter().for_each(|row| self.other_row(row));
        };
        for entry in &mut parsed.entries {
            tables::unpack(entry, self.ids);
            entry.section = entry.section.take().or_else(|| self.section.clone());
        }
        self.parsed.append(parsed);
    }

    /// A row of a table about something else may still hold a normative sentence.
    fn other_row(&mut self, row: &Row) {
        let is_remark = row.cell(0).is_some_and(|name| label::is_remark(&format!("{name}:")));
        let mut cells =
            row.filled().filter(|cell| cell.contains(' ') && wording::is_normative(cell)).peekable();
        if is_remark || cells.peek().is_none() {
            return self.parsed.skip(row.place.clone(), "table row", &row.summary());
        }
        for cell in cells {
            self.text(&Text::new(Passage::new(row.place.clone(), cell), 0, self.ids), &[]);
        }
    }

    fn has_unused_caption(&self) -> bool {
        self.caption.as_ref().is_some_and(|caption| !caption.is_used)
    }

    /// Whether the current text is the caption's only candidate, since no normative one follows for it.
    fn is_only_body(&self, rest: &[Piece]) -> bool {
        let mut texts = rest.iter().map_while(|piece| piece.text().filter(|text| text.id.is_none()));
        let is_better =
            |text: &Text| wording::is_normative(&text.passage.text) && !label::is_remark(&text.passage.text);
        self.caption
            .as_ref()
            .is_some_and(|it| !it.is_heading || (it.number.is_none() && !texts.any(is_better)))
    }

    /// Adds a field to the requirement above it, if there is one.
    fn add_field(&mut self, words: &str) -> bool {
        let entry = self.parsed.entries.last_mut().filter(|_| self.follows_entry);
        let (Some(entry), Some((name, value))) = (entry, label::field(words)) else { return false };
        match table::role(name) {
            Some(Role::Parent) => entry.parent = Some(value.to_owned()),
            _ => entry.attributes.push((name.to_owned(), value.to_owned())),
        }
        true
    }

    fn replace_caption(&mut self, caption: Option<Caption>) {
        self.follows_entry = false;
        let old = std::mem::replace(&mut self.caption, caption);
        if let Some(old) = old.filter(|old| !old.is_used && !old.is_heading) {
            self.parsed.skip(old.place, "id without text", &old.id);
        }
    }

    fn skip(&mut self, place: Place, why: &str, text: &str) {
        self.follows_entry = false;
        self.parsed.skip(place, why, text);
    }

    fn add_entry(&mut self, place: Place, id: Option<String>, title: Option<String>, text: &str) {
        let mut entry = Entry { id, title, section: self.section.clone(), ..Entry::new(place, text) };
        entry.parent = self.lead_in.as_ref().map(|(_, alias)| alias.clone());
        if let Some(caption) = self.caption.as_mut().filter(|_| entry.id.is_none()) {
            (entry.id, entry.title) = (Some(caption.id.clone()), caption.title.clone());
            if !caption.is_used && caption.number.is_none() {
                entry.place = caption.place.clone();
            }
            caption.is_used = true;
            self.caption.take_if(|caption| !caption.is_heading);
        }
        self.parsed.entries.push(entry);
        self.follows_entry = true;
    }
}

/// The most words in the title of a caption.
const LONGEST_TITLE: usize = 10;

/// An id that stands above its text, in a heading or on a line of its own.
struct Caption {
    id: String,
    title: Option<String>,
    place: Place,
    /// The number of its heading, whose subsections it covers too.
    number: Option<String>,
    is_heading: bool,
    is_used: bool,
}

impl Caption {
    fn new(id: &str, title: &str, place: &Place) -> Self {
        let title = Some(title.trim()).filter(|title| !title.is_empty()).map(str::to_owned);
        Self {
            id: id.to_owned(),
            title,
            place: place.clone(),
            number: None,
            is_heading: false,
            is_used: false,
        }
    }
}

/// Whether `text` is a few words that make no sentence.
fn is_title(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text.split_whitespace().count() <= LONGEST_TITLE
        && !sentence::is_finished(text)
        && !wording::is_normative(text)
        && !deleted::is_placeholder(text)
}
