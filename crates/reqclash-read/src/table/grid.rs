//! Reads the sheets of a workbook or the lists of a JSON file. Some hold requirements, and others a cover,
//! a history or a glossary.

use std::collections::{HashMap, HashSet};

use super::header::{Header, is_chosen};
use super::names::{self, Role};
use super::{Marks, Row, body, column};
use crate::parsed::Parsed;
use crate::text::id;
use crate::text::wording::{self, is_requirement};
use crate::{Options, Place, Problem, SkipKind, Skipped};

/// This many numbered requirements show a specification, however much explanation surrounds them.
const FEWEST_NUMBERED: usize = 3;

/// A table whose cells cannot have been split by mistake: a sheet of a workbook, or a list of objects.
pub(crate) struct Grid {
    /// The name of the sheet or the list.
    pub(crate) name: String,
    /// Where it starts.
    pub(crate) place: Place,
    /// No row is blank.
    pub(crate) rows: Vec<Row>,
    /// Whether the first row is known to hold the columns' names.
    pub(crate) has_header: bool,
    pub(crate) marks: Marks,
}

impl Grid {
    /// Lists it as skipped. The reason quotes its name, and the text has its sentences.
    pub(crate) fn skip(&self, parsed: &mut Parsed, kind: SkipKind, why: &str) {
        let cells = self.rows.iter().flat_map(Row::filled).filter(|cell| column::is_statement(cell));
        let text = cells.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        let reason = format!("{why}: \"{}\"", self.name);
        parsed.skipped.push(Skipped { place: self.place.clone(), reason, text, kind });
    }

    fn read(&self, options: &Options) -> Result<Parsed, Problem> {
        body::read(&self.header(options), None, &self.marks, options)
    }

    fn column_names(&self, options: &Options) -> Vec<String> {
        self.header(options).row.iter().flat_map(|row| row.filled()).map(names::normalized).collect()
    }

    /// Whether its header or its sentences show requirements, whatever else may be wrong with it.
    fn shows_requirements(&self, options: &Options) -> bool {
        let Header { row: header, body, .. } = self.header(options);
        let names = || header.into_iter().flat_map(Row::filled);
        let has = |roles: &[Role]| names().filter_map(names::role).any(|role| roles.contains(&role));
        let names_requirement = |name| {
            is_chosen(name, options)
                || (names::role(name) == Some(Role::Text) && names::normalized(name).starts_with("req"))
        };
        let normative: Vec<_> = body.iter().filter(|row| row.filled().any(is_requirement)).collect();
        let numbered = normative.iter().filter(|row| row.filled().any(id::is_id)).count();
        let is_mostly_normative = normative.len() * 2 >= body.len().max(1);

        names().any(names_requirement)
            || (has(&[Role::Id, Role::RequirementId]) && has(&[Role::Text, Role::Title]))
            || (is_mostly_normative && (normative.len() > 1 || numbered > 0 || has(&[Role::Text])))
            || numbered >= FEWEST_NUMBERED
    }

    fn header(&self, options: &Options) -> Header<'_> {
        match self.rows.split_first() {
            Some((row, body)) if self.has_header => {
                Header { above: &[], row: Some(row), is_guess: false, body }
            }
            _ => Header::find(&self.rows, options),
        }
    }
}

/// A name made of these words alone is that of a table about the specification.
#[rustfmt::skip]
const AUXILIARY_WORDS: &[&str] = &[
    "cover", "title", "front", "page", "sheet", "document", "info", "about", "readme", "instructions", "legend",
    "contents", "toc", "table", "of", "and", "history", "revision", "revisions", "version", "versions", "change",
    "changes", "changelog", "log", "record", "glossary", "terms", "definitions", "abbreviations", "acronyms",
    "references", "approvals", "test", "tests", "cases", "risks", "comments", "notes",
];
/// The auxiliary words that do not mark a table by themselves, as in "Sheet 1".
const NEUTRAL_WORDS: &[&str] = &["page", "sheet", "table", "of", "and", "log", "record", "cases", "document"];

/// Reads the tables that hold requirements or, if the user has `chosen` them, all.
/// `kind` is what the user calls one of them.
pub(crate) fn read_grids(
    grids: &[Grid],
    kind: &'static str,
    chosen: bool,
    options: &Options,
) -> Result<Parsed, Problem> {
    let wanted = if chosen { vec![true; grids.len()] } else { choose(grids, options) };
    let mut parsed = Parsed::default();
    let mut known = HashMap::new();
    let mut first_missing_text = None;
    for (grid, is_wanted) in grids.iter().zip(wanted) {
        let locate = |problem: Problem| match problem.place() {
            None if grids.len() > 1 => {
                Problem::InTable { kind, name: grid.name.clone(), problem: problem.into() }
            }
            _ => problem,
        };
        let (skip_kind, why) = match is_wanted.then(|| grid.read(options)) {
            Some(Ok(part)) if is_copy(&part, &known) => {
                (SkipKind::NoRequirement, "that repeats requirements above")
            }
            Some(Ok(mut part)) => {
                qualify_repeated_ids(&mut part, &grid.name, &mut known);
                parsed.append(part);
                continue;
            }
            Some(Err(problem)) if chosen || !problem.lacks_text() => return Err(locate(problem)),
            Some(Err(problem)) => {
                first_missing_text.get_or_insert(locate(problem));
                let has_requirements = grid.rows.iter().flat_map(Row::filled).any(wording::is_binding);
                (
                    if has_requirements { SkipKind::Unread } else { SkipKind::NotChosen },
                    "without a column of requirement texts",
                )
            }
            None => (SkipKind::NotChosen, "without requirements"),
        };
        grid.skip(&mut parsed, skip_kind, &format!("{kind} {why}"));
    }
    first_missing_text.filter(|_| parsed.entries.is_empty()).map_or(Ok(parsed), Err)
}

fn choose(grids: &[Grid], options: &Options) -> Vec<bool> {
    let is_main: Vec<_> = grids.iter().map(|grid| grids.len() == 1 || !is_auxiliary(&grid.name)).collect();
    if is_main.iter().filter(|&&is_main| is_main).count() == 1
        && !grids.iter().any(|grid| grid.shows_requirements(options))
    {
        return is_main;
    }
    let shows: Vec<_> = grids.iter().map(|grid| grid.shows_requirements(options)).collect();
    let is_clear: Vec<_> = shows.iter().zip(&is_main).map(|(shows, is_main)| shows & is_main).collect();
    if !is_clear.contains(&true) {
        return shows;
    }
    // "History" may also be a feature, and then it is laid out like the other features.
    let headers: Vec<_> = grids.iter().map(|grid| grid.column_names(options)).collect();
    let clear: HashSet<_> = headers
        .iter()
        .zip(&is_clear)
        .filter(|&(names, &is)| is && !names.is_empty())
        .map(|(names, _)| names)
        .collect();
    headers.iter().zip(&is_clear).map(|(names, &is_clear)| is_clear || clear.contains(names)).collect()
}

fn is_auxiliary(name: &str) -> bool {
    let words = || wording::words(name).filter(|word| !id::is_number(word));
    words().all(|word| wording::is_one_of(word, AUXILIARY_WORDS))
        && !words().all(|word| wording::is_one_of(word, NEUTRAL_WORDS))
}

/// Whether a table only lists known requirements again, as a traceability matrix does.
fn is_copy(part: &Parsed, known: &HashMap<String, String>) -> bool {
    !part.entries.is_empty()
        && part
            .entries
            .iter()
            .all(|entry| entry.id.as_ref().and_then(|id| known.get(id)) == Some(&entry.text))
}

/// Tables are often numbered each by itself, so an id that an earlier one has taken becomes `Name:id`.
fn qualify_repeated_ids(part: &mut Parsed, name: &str, known: &mut HashMap<String, String>) {
    let own: HashSet<_> = part.entries.iter().filter_map(|entry| entry.id.clone()).collect();
    let is_taken = |id: &str| own.contains(id) && known.contains_key(id);
    let renamed = |id: &str| if is_taken(id) { format!("{name}:{id}") } else { id.to_owned() };
    if own.iter().any(|id| is_taken(id)) {
        for entry in &mut part.entries {
            let implied = || id::ancestors(entry.id.as_deref()?).find(|&id| own.contains(id));
            let parents = entry.parent.as_deref().or_else(implied);
            entry.parent =
                parents.map(|ids| ids.split(',').map(|id| renamed(id.trim())).collect::<Vec<_>>().join(", "));
            entry.id = entry.id.as_deref().map(renamed);
        }
    }
    known.extend(part.entries.iter().filter_map(|entry| Some((entry.id.clone()?, entry.text.clone()))));
}
