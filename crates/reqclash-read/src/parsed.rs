//! What a format's reader finds, and the last step that all formats share: giving every
//! requirement a unique id and a parent that exists.

use std::collections::HashMap;

use itertools::Itertools;

use crate::table::{self, Role};
use crate::text::markup::Dialect;
use crate::text::{deleted, id, markup, wording};
use crate::{Document, Limit, Notice, Place, Problem, Record, SkipKind, Skipped, limit};

/// How much of a skipped text is quoted, in characters.
const EXCERPT_CHARACTERS: usize = 48;

/// Fields that show a Jira export, whose markup has marks of its own.
const JIRA_FIELDS: &[&str] = &["Issue key", "Issue Type", "issuetype"];

/// What a format's reader returns. [`Parsed::finish`] makes it a [`Document`].
#[derive(Default)]
pub(crate) struct Parsed {
    pub(crate) entries: Vec<Entry>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) notices: Vec<Notice>,
    /// Whether a repeated id gets a suffix, as suits a document. Otherwise it is an error, as in a database.
    pub(crate) renames_repeated_ids: bool,
}

/// A requirement whose id may be missing and whose parent is unchecked.
pub(crate) struct Entry {
    pub(crate) id: Option<String>,
    /// Other keys by which a child may name this entry.
    pub(crate) aliases: Vec<String>,
    pub(crate) text: String,
    pub(crate) title: Option<String>,
    pub(crate) section: Option<String>,
    /// One id, or several with commas between them.
    pub(crate) parent: Option<String>,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) place: Place,
}

impl Entry {
    /// `text` is not blank.
    pub(crate) fn new(place: Place, text: &str) -> Self {
        Self {
            id: None,
            aliases: Vec::new(),
            text: text.trim().to_owned(),
            title: None,
            section: None,
            parent: None,
            attributes: Vec::new(),
            place,
        }
    }

    /// Adds a line such as `Status: Approved`. A condition becomes part of the text too.
    pub(crate) fn add_field(&mut self, (name, value): (String, String)) {
        if let Some(text) = table::with_condition(&name, &value, &self.text) {
            self.text = text;
        }
        match table::role(&name) {
            Some(Role::Parent) => self.parent = Some(value),
            _ => self.attributes.push((name, value)),
        }
    }
}

impl Parsed {
    /// Notes that `text` was left out because it is no requirement.
    pub(crate) fn skip(&mut self, place: Place, why: &str, text: &str) {
        self.skip_as(SkipKind::NoRequirement, place, why, text);
    }

    /// Notes that `text` was left out. The reason quotes enough of it to be recognised.
    pub(crate) fn skip_as(&mut self, kind: SkipKind, place: Place, why: &str, text: &str) {
        let text = text.split_whitespace().join(" ");
        let mut excerpt = text.clone();
        if let Some((end, _)) = excerpt.char_indices().nth(EXCERPT_CHARACTERS) {
            excerpt.replace_range(end.., "…");
        }
        self.skipped.push(Skipped { place, reason: format!("{why}: \"{excerpt}\""), text, kind });
    }

    /// Notes that the file at `path` belongs here.
    pub(crate) fn include(&mut self, place: Place, path: &str) {
        self.skip_as(SkipKind::Included, place, "included file; name it too, or its folder", path);
    }

    /// Takes the markup out of every text, for the formats whose texts are fields that may hold any.
    pub(crate) fn remove_markup(&mut self, dialect: Dialect) {
        let skipped = self.skipped.len();
        for mut entry in std::mem::take(&mut self.entries) {
            let is_from_jira = entry.attributes.iter().any(|(name, _)| wording::is_one_of(name, JIRA_FIELDS));
            let plain = markup::inline(&entry.text, if is_from_jira { Dialect::Jira } else { dialect });
            plain.left_out.iter().for_each(|(why, text)| self.skip(entry.place.clone(), why, text));
            if deleted::is_placeholder(&plain.text) && !plain.left_out.is_empty() {
                self.skip(entry.place, "deleted", &plain.text);
            } else if plain.text.contains(char::is_alphanumeric) || plain.left_out.is_empty() {
                let inline = |field: String| {
                    Some(markup::inline(&field, Dialect::Unknown).text).filter(|it| !it.is_empty())
                };
                (entry.id, entry.title) = (entry.id.and_then(inline), entry.title.and_then(inline));
                for (_, value) in entry.attributes.iter_mut().filter(|(_, value)| value.contains("<del>")) {
                    *value = markup::inline(value, Dialect::Unknown).text;
                }
                entry.text = Some(plain.text).filter(|text| !text.is_empty()).unwrap_or(entry.text);
                self.entries.push(entry);
            }
        }
        if self.skipped.len() > skipped {
            self.order_skipped();
        }
    }

    /// Restores file order after a later pass has skipped more.
    pub(crate) fn order_skipped(&mut self) {
        let mut parts = HashMap::new();
        self.skipped.sort_by_cached_key(|skipped| {
            let place = skipped.place.to_string();
            let (part, number) = place.split_at(place.trim_end_matches(|c: char| c.is_ascii_digit()).len());
            let next = parts.len();
            (*parts.entry(part.to_owned()).or_insert(next), number.parse::<u64>().ok())
        });
    }

    /// Adds another part of the same file, such as the next sheet.
    pub(crate) fn append(&mut self, mut other: Self) {
        self.entries.append(&mut other.entries);
        self.skipped.append(&mut other.skipped);
        self.notices.append(&mut other.notices);
        self.renames_repeated_ids |= other.renames_repeated_ids;
    }

    pub(crate) fn finish(self) -> Result<Document, Problem> {
        let Self { mut entries, skipped, notices, renames_repeated_ids } = self;
        if entries.is_empty() {
            return Err(Problem::NoRequirement { skipped });
        }
        if let Some(entry) = entries.iter().find(|entry| entry.text.chars().nth(limit::CHARACTERS).is_some())
        {
            return Err(Problem::LimitExceeded { limit: Limit::Length, place: Some(entry.place.clone()) });
        }
        if renames_repeated_ids {
            rename_repeated_ids(&mut entries);
        }
        let index = index_by_id(&entries)?;
        let ids = complete_ids(&entries, &index);
        let parents = find_parents(&entries, &index);

        let records = entries.into_iter().zip(&ids).zip(parents).map(|((entry, id), parent)| Record {
            id: id.clone(),
            title: entry.title.filter(|title| title != id && *title != entry.text),
            text: entry.text,
            section: entry.section,
            parent: parent.map(|parent| ids[parent].clone()),
            links: entry
                .parent
                .iter()
                .filter(|_| parent.is_none())
                .flat_map(|it| parent_ids(it))
                .map(str::to_owned)
                .collect(),
            attributes: entry.attributes,
            place: entry.place,
        });
        Ok(Document { records: records.collect(), skipped, notices })
    }
}

/// The second `R-1` becomes `R-1 (2)`.
fn rename_repeated_ids(entries: &mut [Entry]) {
    let mut seen = HashMap::<String, usize>::new();
    for id in entries.iter_mut().filter_map(|entry| entry.id.as_mut()) {
        let count = seen.entry(id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *id = format!("{id} ({count})");
        }
    }
}

fn index_by_id(entries: &[Entry]) -> Result<HashMap<&str, usize>, Problem> {
    let mut index = HashMap::new();
    for (position, entry) in entries.iter().enumerate() {
        if let Some(id) = &entry.id
            && let Some(first) = index.insert(id.as_str(), position)
        {
            let (first, second) = (entries[first].place.clone(), entry.place.clone());
            return Err(Problem::RepeatedId { id: id.clone(), first, second });
        }
    }
    Ok(index)
}

fn complete_ids(entries: &[Entry], taken: &HashMap<&str, usize>) -> Vec<String> {
    let mut copies = HashMap::<String, usize>::new();
    let mut make = |text: &str| {
        let stem = id::from_text(text);
        let copy = copies.entry(stem.clone()).or_default();
        loop {
            *copy += 1;
            let id = if *copy == 1 { stem.clone() } else { format!("{stem}-{copy}") };
            if !taken.contains_key(id.as_str()) {
                return id;
            }
        }
    };
    entries.iter().map(|entry| entry.id.clone().unwrap_or_else(|| make(&entry.text))).collect()
}

/// What may be an id in a cell that names one parent or several.
fn parent_ids(cell: &str) -> impl Iterator<Item = &str> {
    [cell].into_iter().chain(cell.split([',', ';', '\n']).map(str::trim)).dedup()
}

/// The stated parent if it is in this file, or else the nearest one that a dotted id implies.
fn find_parents(entries: &[Entry], index: &HashMap<&str, usize>) -> Vec<Option<usize>> {
    let aliases: HashMap<&str, usize> = (entries.iter().enumerate())
        .flat_map(|(position, entry)| entry.aliases.iter().map(move |alias| (alias.as_str(), position)))
        .collect();
    let stated = |entry: &Entry| {
        parent_ids(entry.parent.as_deref()?).find_map(|name| index.get(name).or(aliases.get(name)).copied())
    };
    let implied = |entry: &Entry| {
        let mut ancestors = id::ancestors(entry.id.as_deref()?);
        ancestors.find_map(|id| index.get(id).or_else(|| index.get(format!("{id}.").as_str())).copied())
    };
    entries.iter().map(|entry| stated(entry).or_else(|| implied(entry))).collect()
}
