//! Walks through a document, and keeps track of what its headings and captions say about the text below.

use super::aside::Aside;
use super::caption::{self, Caption, is_title};
use super::ids::Ids;
use super::list::{Piece, Text};
use super::{Block, Passage, numbering, tables};
use crate::parsed::{Entry, Parsed};
use crate::table::{self, Exclusion, Role, Row};
use crate::text::{deleted, id, label, sentence, wording};
use crate::{Place, SkipKind};

const NOT_NORMATIVE: &str = "no id, and no word such as \"shall\"";

/// A document with this many ids is taken to give one to each of its requirements.
const MANY_IDS: usize = 10;

pub(super) struct Reader<'a> {
    parsed: Parsed,
    ids: &'a Ids,
    section: Option<String>,
    /// The section before it, as long as nothing has followed its heading.
    outer_section: Option<Option<String>>,
    aside: Option<Aside>,
    caption: Option<Caption>,
    /// The depth and the alias of a lead-in whose items are being read.
    lead_in: Option<(usize, String)>,
    /// Whether the last thing read was a requirement, which the fields below it describe.
    follows_entry: bool,
    /// Whether the last thing read was a label such as "Rationale:" alone.
    follows_remark_label: bool,
    /// Whether the user has asked for every paragraph.
    takes_all: bool,
    /// Whether the current text counts whatever its verb, by its number.
    is_among_requirements: bool,
    /// Whether every paragraph has a number, in which case the numbers are ids.
    is_numbered_list: bool,
    /// Whether several lists count from 1, in which case their numbers are no ids.
    numbering_restarts: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn read(pieces: &[Piece], ids: &'a Ids, takes_all: bool) -> Parsed {
        let texts = || pieces.iter().filter_map(Piece::text);
        let mut reader = Self {
            parsed: Parsed { renames_repeated_ids: true, ..Parsed::default() },
            ids,
            section: None,
            outer_section: None,
            aside: None,
            caption: None,
            follows_remark_label: false,
            takes_all,
            is_among_requirements: false,
            lead_in: None,
            follows_entry: false,
            is_numbered_list: texts().all(|text| text.id.is_some()),
            numbering_restarts: texts().filter(|text| text.counter() == Some(1)).count() > 1,
        };
        for ((at, piece), is_among_requirements) in
            pieces.iter().enumerate().zip(numbering::among_requirements(pieces))
        {
            reader.is_among_requirements = is_among_requirements;
            match piece {
                Piece::Text(text) => reader.text(text, &pieces[at + 1..]),
                Piece::Other(Block::Heading(heading)) => reader.heading(heading),
                Piece::Other(Block::Table(rows)) => reader.table(rows),
                Piece::Other(Block::Skipped { place, why, text }) => {
                    reader.parsed.skip(place.clone(), why, text)
                }
                Piece::Other(Block::Unread { place, why, text }) => {
                    reader.parsed.skip_as(SkipKind::Unread, place.clone(), why, text);
                }
                Piece::Other(Block::Paragraph(_) | Block::Item { .. }) => {}
            }
        }
        reader.replace_caption(None);
        reader.drop_excluded();
        reader.drop_narrative();
        reader.parsed.order_skipped();
        reader.parsed
    }

    /// A field such as `Status: Deleted` may stand below its requirement, so this comes last.
    fn drop_excluded(&mut self) {
        for entry in std::mem::take(&mut self.parsed.entries) {
            match Exclusion::of(&entry.attributes, &entry.text) {
                Some(exclusion) => self.parsed.skip(
                    entry.place,
                    exclusion.reason(),
                    &entry.id.into_iter().chain([entry.text]).collect::<Vec<_>>().join(" "),
                ),
                None => self.parsed.entries.push(entry),
            }
        }
    }

    /// In a document with many ids, a sentence with no id and only "will", "may" or "should" is explanation.
    fn drop_narrative(&mut self) {
        if self.takes_all || self.parsed.entries.iter().filter(|entry| entry.id.is_some()).count() < MANY_IDS
        {
            return;
        }
        let is_narrative = |entry: &mut Entry| entry.id.is_none() && !wording::is_mandatory(&entry.text);
        for entry in self.parsed.entries.extract_if(.., is_narrative).collect::<Vec<_>>() {
            self.parsed.skip_as(
                SkipKind::NotChosen,
                entry.place,
                "no id, unlike others here, and no \"shall\" or \"must\"",
                &entry.text,
            );
        }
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
        (self.lead_in, self.follows_entry, self.follows_remark_label) = (None, false, false);
        if self.caption.is_some() && caption::opens_criteria(name) {
            return self.parsed.skip(heading.place.clone(), "heading", &whole);
        }
        let story = caption::story(name);
        let named =
            story.as_ref().map(|(id, title)| (id.as_str(), *title)).or_else(|| self.ids.in_heading(name));
        let outer = self.aside.take().filter(|aside| aside.covers(number, named.is_some()));
        self.aside = outer.or_else(|| Aside::opened_by(number, name));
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
        self.outer_section = Some(self.section.replace(whole.trim_end_matches(':').to_owned()));
    }

    fn text(&mut self, text: &Text, rest: &[Piece]) {
        self.lead_in.take_if(|(depth, _)| text.depth <= *depth);
        let entries = self.parsed.entries.len();
        let Passage { text: words, place, .. } = &text.passage;
        let is_announced = std::mem::take(&mut self.follows_remark_label)
            && text.id.is_none()
            && !wording::is_binding(words);
        if label::is_remark(words) || is_announced {
            self.follows_remark_label = words.ends_with(':');
            self.add_field(words);
            self.parsed.skip(place.clone(), "remark", words);
        } else if let (Some(counter), Some(caption @ Caption { is_heading: true, .. })) =
            (text.counter(), &self.caption)
        {
            self.labelled(&format!("{}.{counter}", caption.id), text, rest);
        } else if let Some(id) =
            text.id.as_ref().filter(|_| text.counter().is_none() || !self.numbering_restarts)
        {
            self.labelled(id, text, rest);
        } else {
            self.unlabelled(text, rest);
        }
        self.outer_section = None;
        if let Some((entry, parent)) = self.parsed.entries[entries..].last_mut().zip(text.parent.clone()) {
            entry.parent = Some(parent);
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
        if words.is_empty()
            || (text.is_named()
                && has_body
                && is_title(words)
                && text.parent.is_none()
                && self.lead_in.is_none())
        {
            self.replace_caption(Some(Caption::new(id, words, place)));
        } else if deleted::is_placeholder(words) {
            self.skip(place.clone(), "deleted", &format!("{id} {words}"));
        } else if self.ids.is_citation(id, words) && !wording::is_normative(words) && !self.takes_all {
            self.skip_unchosen(place.clone(), "reference", &format!("{id} {words}"));
        } else if text.is_named() || self.is_numbered_list || self.counts(words) {
            if text.is_named() {
                self.replace_caption(None);
            }
            let (title, words) =
                label::title(words).map_or((None, &**words), |(title, rest)| (Some(title), rest));
            self.add_entry(place.clone(), Some(id.to_owned()), title.map(str::to_owned), words);
        } else {
            self.skip_unchosen(place.clone(), "no word such as \"shall\"", &format!("{id} {words}"));
        }
    }

    fn unlabelled(&mut self, text: &Text, rest: &[Piece]) {
        let Passage { text: words, place, .. } = &text.passage;
        let field = label::field(words).filter(|(_, value)| !value.is_empty());
        match field.map(|(name, value)| (table::role(name), value)) {
            Some((Some(Role::Id), id))
                if let Some(kind) = self.caption.as_ref().and_then(Caption::open_relation) =>
            {
                self.add_field(&format!("{kind}: {id}"));
                return self.parsed.skip(place.clone(), "field", words);
            }
            Some((Some(Role::Id | Role::RequirementId), id))
                if id::is_id(id)
                    || label::is_name_of_requirement(id)
                    || (words.starts_with("UID:") && !id.contains(' ')) =>
            {
                // In StrictDoc's Markdown, each requirement has its title as a heading.
                let outer = self.outer_section.take().filter(|_| words.starts_with("UID:"));
                let title = outer.and_then(|outer| std::mem::replace(&mut self.section, outer));
                return self.replace_caption(Some(Caption::new(id, &title.unwrap_or_default(), place)));
            }
            Some((None, _))
                if self.has_unused_caption() && words.contains('\n') && self.is_only_body(rest) =>
            {
                return self.add_entry(place.clone(), None, None, words);
            }
            Some((Some(Role::Title), title)) if !wording::is_normative(title) => {
                self.caption.iter_mut().for_each(|caption| caption.title = Some(title.to_owned()));
                return self.parsed.skip(place.clone(), "title", words);
            }
            // A card in the manner of EARS has its conditions as fields, and then this.
            Some((_, value)) if self.has_unused_caption() && words.starts_with("Response:") => {
                return self.add_entry(place.clone(), None, None, value);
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
        let is_captioned = self.has_unused_caption()
            && (is_normative || (label::field(words).is_none() && self.is_only_body(rest)));
        if self.has_unused_caption() && deleted::is_placeholder(words) {
            self.skip(place.clone(), "deleted", words);
        } else if is_captioned || (self.counts(words) && (text.depth > 0 || !is_normative)) {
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
            if label::is_remark(sentence) {
                self.skip(place, "remark", sentence);
            } else if self.counts(sentence) {
                self.add_entry(place, None, None, sentence);
            } else if !sentence.trim().is_empty() {
                self.skip_unchosen(place, NOT_NORMATIVE, sentence);
            }
        }
    }

    fn table(&mut self, rows: &[Row]) {
        (self.lead_in, self.follows_entry) = (None, false);
        if tables::holds_test_cases(rows) {
            return rows
                .iter()
                .for_each(|row| self.parsed.skip(row.place.clone(), "test case", &row.summary()));
        }
        let Some(mut parsed) = tables::requirements(rows) else {
            return rows.iter().for_each(|row| self.other_row(row));
        };
        for mut entry in std::mem::take(&mut parsed.entries) {
            tables::unpack(&mut entry, self.ids);
            match self.aside.as_ref().and_then(|aside| aside.excludes(&entry.text)) {
                Some(why) => parsed.skip(entry.place, why, &entry.text),
                None => parsed
                    .entries
                    .push(Entry { section: entry.section.or_else(|| self.section.clone()), ..entry }),
            }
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

    /// Whether words that have no id of their own are a requirement.
    fn counts(&self, words: &str) -> bool {
        wording::is_normative(words)
            || self.is_among_requirements
            || (self.takes_all && words.contains(char::is_alphabetic))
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

    /// Adds a field to the caption or the requirement above it, if there is one.
    fn add_field(&mut self, words: &str) -> bool {
        let Some((name, value)) = label::field(words) else { return false };
        let field = (name.to_owned(), value.to_owned());
        match (&mut self.caption, self.parsed.entries.last_mut()) {
            (Some(caption), _) if !caption.is_used => caption.fields.push(field),
            (_, Some(entry)) if self.follows_entry => entry.add_field(field),
            _ => return false,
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

    /// Skips what would be read if the user asked for every paragraph.
    fn skip_unchosen(&mut self, place: Place, why: &str, text: &str) {
        self.follows_entry = false;
        self.parsed.skip_as(SkipKind::NotChosen, place, why, text);
    }

    fn add_entry(&mut self, place: Place, id: Option<String>, title: Option<String>, text: &str) {
        if let Some(why) = self.aside.as_ref().and_then(|aside| aside.excludes(text)) {
            return self.skip(place, why, text);
        }
        let mut entry = Entry { id, title, section: self.section.clone(), ..Entry::new(place, text) };
        entry.parent = self.lead_in.as_ref().map(|(_, alias)| alias.clone());
        if let Some(caption) = self.caption.as_mut().filter(|_| entry.id.is_none()) {
            (entry.id, entry.title) = (Some(caption.id.clone()), caption.title.clone());
            if !caption.is_used && caption.number.is_none() {
                entry.place = caption.place.clone();
            }
            caption.fields.drain(..).for_each(|field| entry.add_field(field));
            caption.is_used = true;
            self.caption.take_if(|caption| !caption.is_heading);
        }
        self.parsed.entries.push(entry);
        self.follows_entry = true;
    }
}
