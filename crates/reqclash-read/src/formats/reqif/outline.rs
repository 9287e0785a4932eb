//! Walks the objects in reading order, and makes each a requirement, a heading or neither.

use std::collections::HashSet;

use itertools::Itertools;

use super::export::{Export, Meaning, Object};
use super::layout::Layout;
use super::tables;
use crate::parsed::{Entry, Parsed};
use crate::syntax::xhtml::EMBEDDED;
use crate::table::{self, Exclusion, Role};
use crate::text::wording::{self, is_requirement};
use crate::text::{deleted, id};
use crate::{SkipKind, limit};

/// Words in the name of a type whose objects only structure a document.
const HEADING_TYPES: &[&str] = &["heading", "headline", "section", "chapter", "folder", "document"];
/// An identifier that is longer than this was generated, and no user has seen it.
const LONGEST_TYPED_IDENTIFIER: usize = 20;

/// A title of fewer words is kept even if the text starts with it, since it may just name the subject.
const SHORTEST_GENERATED_TITLE: usize = 4;

/// An object, with the values of its id, text and title.
struct Item<'a> {
    object: &'a Object,
    id: Option<String>,
    text: Option<String>,
    title: Option<&'a str>,
    is_chapter: bool,
    is_deleted: bool,
    /// What an attribute such as "Kind" or "Resolution" says of it.
    exclusion: Option<Exclusion>,
}

/// What an object passes on to those under it.
#[derive(Default, Clone)]
struct Scope {
    depth: usize,
    /// A heading without children, as in a flat document, applies to the objects that follow it.
    covers_siblings: bool,
    section: Option<String>,
    parent: Option<String>,
}

pub(super) fn read(export: &Export, layout: &Layout) -> Parsed {
    let items = export.objects.iter().map(|object| Item::new(object, export, layout)).collect_vec();
    let id_counts = items.iter().filter_map(|item| item.id.as_deref()).counts();
    let has_heading_type = items.iter().any(Item::has_heading_type);
    let placed = items.iter().filter(|item| item.object.position.is_some());
    let placed: HashSet<_> =
        placed.filter_map(|item| layout.id(item.object).zip(item.text.as_deref())).collect();

    // DOORS counts the objects of each module from 1.
    let renames_repeated_ids = id_counts.values().any(|&count| count > 1);
    let mut parsed = Parsed { renames_repeated_ids, ..Parsed::default() };
    let mut scopes = Vec::<Scope>::new();
    let mut follows_entry = false;
    let mut rest = items.iter().enumerate().peekable();
    while let Some((index, item)) = rest.next() {
        let Item { object, .. } = item;
        if item.is_in_table() {
            let more = rest.peeking_take_while(|(_, next)| next.is_in_table()).map(|(_, next)| next.object);
            tables::read(
                &[*object].into_iter().chain(more).collect_vec(),
                layout,
                follows_entry,
                &mut parsed,
            );
            continue;
        }
        let entries = parsed.entries.len();
        let has_children = object.position.as_ref().is_some_and(|position| position.has_children);
        let is_heading = item.is_heading(has_children, has_heading_type);
        let depth = object.position.as_ref().map_or(0, |position| position.depth);
        if object.position.as_ref().is_none_or(|position| position.opens_specification) {
            scopes.clear();
        }
        scopes.retain(|scope| {
            scope.depth < depth || (scope.depth == depth && scope.covers_siblings && !is_heading)
        });
        let mut scope = Scope { depth, covers_siblings: false, ..scopes.last().cloned().unwrap_or_default() };
        // DOORS Next exports an artifact both by itself and as a row of its module.
        let is_copy = object.position.is_none()
            && layout.id(object).zip(item.text.as_deref()).is_some_and(|content| placed.contains(&content));

        let mut skip = |why| parsed.skip(object.place.clone(), why, &item.summary());
        match item.text.as_deref() {
            _ if item.is_deleted => skip("deleted"),
            _ if is_heading => {
                skip("heading");
                scope.section = item.heading().or(scope.section);
                scope.covers_siblings = !has_children;
                scope.parent = None;
            }
            _ if let Some(exclusion) = item.exclusion => skip(exclusion.reason()),
            None => parsed.skip_as(
                SkipKind::NotChosen,
                object.place.clone(),
                "object without text",
                &item.summary(),
            ),
            Some(text) if text.replace(EMBEDDED, "").trim().is_empty() => skip("picture or attachment"),
            Some(_) if is_copy => skip("copy of an object in the hierarchy"),
            Some(text) => {
                let mut entry = item.entry(text, export, layout);
                // Children need a name for their parent even if its id is missing or not unique.
                let key = entry.id.clone().filter(|id| id_counts.get(id.as_str()) == Some(&1));
                let key = key.filter(|id| id.len() <= limit::INHERITED_CHARACTERS);
                let key = key.unwrap_or_else(|| format!("object {index}"));
                entry.aliases.push(key.clone());
                entry.parent = scope.parent.replace(key);
                entry.section.clone_from(&scope.section);
                parsed.entries.push(entry);
                if item.is_chapter && !has_heading_type {
                    scope.section = item.heading();
                }
            }
        }
        follows_entry = parsed.entries.len() > entries;
        scopes.push(scope);
    }
    parsed
}

impl<'a> Item<'a> {
    fn new(object: &'a Object, export: &Export, layout: &Layout) -> Self {
        let meaning = |meaning| {
            let values =
                object.values.iter().filter(move |v| export.attributes[v.attribute].meaning == meaning);
            values.map(|value| value.text.as_str())
        };
        let id = id_of(object, layout);
        let chapter = meaning(Meaning::Chapter).next();
        let title =
            chapter.or_else(|| meaning(Meaning::Column(Role::Title)).find(|&t| Some(t) != id.as_deref()));
        // A short requirement is often typed as the title, with nothing under it.
        let text = layout
            .text(object)
            .or(title.filter(|title| !layout.is_text_chosen && is_requirement(title)).map(str::to_owned));
        let is_deleted = meaning(Meaning::Deleted)
            .any(|flag| wording::is_one_of(flag, &["true", "1", "yes"]))
            || meaning(Meaning::Status).any(deleted::is_status)
            || text.as_deref().is_some_and(deleted::is_placeholder);
        let fields =
            object.values.iter().map(|it| (export.attributes[it.attribute].name.clone(), it.text.clone()));
        let words = text.as_deref().unwrap_or_default();
        // Tools that derive the kind from a paragraph's style call some requirements and lead-ins headings.
        let is_doubtful = |it: &Exclusion| match it {
            Exclusion::Heading => wording::is_normative(words) || words.ends_with(':'),
            Exclusion::Informative => wording::is_binding(words),
            _ => false,
        };
        let exclusion = Exclusion::of(&fields.collect_vec(), words).filter(|it| !is_doubtful(it));
        Self { object, id, text, title, is_chapter: chapter.is_some(), is_deleted, exclusion }
    }

    fn is_in_table(&self) -> bool {
        self.object.position.as_ref().is_some_and(|position| position.is_in_table)
    }

    fn has_heading_type(&self) -> bool {
        let kind = self.object.kind.to_lowercase();
        wording::words(&kind).any(|word| HEADING_TYPES.contains(&word)) && !kind.contains("requirement")
    }

    /// Where headings have a type of their own, a chapter name is only a title.
    fn is_heading(&self, has_children: bool, file_has_heading_type: bool) -> bool {
        match self.text.as_deref() {
            _ if self.exclusion == Some(Exclusion::Heading) => true,
            Some(text) => self.has_heading_type() && !is_requirement(text),
            None => {
                self.has_heading_type()
                    || (self.is_chapter && !file_has_heading_type)
                    || (self.title.is_some() && has_children)
            }
        }
    }

    fn heading(&self) -> Option<String> {
        let line = self.title.or(self.text.as_deref())?.lines().next()?;
        let number = self
            .id
            .as_deref()
            .filter(|id| self.exclusion.is_some() && id.contains('.') && id::is_section_number(id));
        Some(table::shortened(&number.into_iter().chain([line]).join(" ")).to_owned())
    }

    fn summary(&self) -> String {
        let parts = [self.id.as_deref(), self.title.or(self.text.as_deref())].into_iter().flatten().join(" ");
        if parts.is_empty() { self.object.identifier.clone() } else { parts }
    }

    fn entry(&self, text: &str, export: &Export, layout: &Layout) -> Entry {
        let text_attribute = layout.text_attribute(self.object);
        let others = self.object.values.iter().filter(|value| Some(value.attribute) != text_attribute);
        // DOORS Next names an artifact after the start of its text.
        let title = self.title.filter(|title| {
            title.split_whitespace().count() < SHORTEST_GENERATED_TITLE
                || !text.starts_with(title.trim_end_matches(['.', '…']))
        });
        Entry {
            id: self.id.clone(),
            title: title.map(str::to_owned),
            attributes: others
                .map(|v| (export.attributes[v.attribute].name.clone(), v.text.clone()))
                .collect(),
            ..Entry::new(self.object.place.clone(), text)
        }
    }
}

fn id_of(object: &Object, layout: &Layout) -> Option<String> {
    let is_typed = |identifier: &&str| identifier.len() <= LONGEST_TYPED_IDENTIFIER && id::is_id(identifier);
    match (layout.id(object), &object.position) {
        (Some(number), Some(position)) if id::is_number(number) && !layout.is_id_chosen => {
            Some(format!("{}{number}", position.id_prefix))
        }
        (Some(id), _) => Some(id.split_whitespace().join(" ")),
        (None, _) => Some(object.identifier.as_str()).filter(is_typed).map(str::to_owned),
    }
}
