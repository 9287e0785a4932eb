//! Decides which column holds what, and reports an error if two fit the text equally well.

use super::column::{Column, same_name};
use super::exclusion::ExclusionField;
use super::names::Role;
use super::spread::TextColumns;
use super::{Mark, Marks, PADDED_ROWS, Row, most_common};
use crate::text::{id, wording};
use crate::{Notice, OptionName, Options, Problem};

/// A runner-up with this share of the best text score is as plausible as the best.
const TIE: f64 = 0.85;

/// An unnamed column before the text holds the ids if more than this share of its values are distinct.
const DISTINCT_IDS: f64 = 0.5;
/// Bare numbers have to be more distinct, since they may also be priorities or levels.
const DISTINCT_NUMBERS: f64 = 0.8;

/// Column indices, counted from 0.
pub(super) struct Layout<'a> {
    /// The name of every column.
    pub(super) names: Vec<String>,
    pub(super) exclusion_fields: Vec<Option<ExclusionField>>,
    pub(super) text: usize,
    pub(super) is_text_chosen: bool,
    pub(super) text_columns: TextColumns<'a>,
    /// Names the columns that seem to hold a part of the requirement, and are not read as one.
    pub(super) notice: Option<Notice>,
    /// The columns to try if the text is no requirement: in Jira, a short one is only a summary.
    pub(super) fallback_texts: Vec<usize>,
    pub(super) id: Option<usize>,
    /// Other keys of a row: Jira's "Parent id" refers to "Issue id", not to the "Issue key".
    pub(super) aliases: Vec<usize>,
    pub(super) title: Option<usize>,
    pub(super) section: Option<usize>,
    /// Several only where the name is repeated, with a value in each.
    pub(super) parents: Vec<usize>,
    /// Doorstop exports the parents as "links", each perhaps with a colon and a fingerprint.
    pub(super) has_link_fingerprints: bool,
}

impl<'a> Layout<'a> {
    /// `may_split` tells that a delimiter inside a cell may have made more cells than there are columns.
    pub(super) fn find(
        header: Option<&'a Row>,
        body: &'a [Row],
        marks: &Marks,
        may_split: bool,
        options: &Options,
    ) -> Result<Self, Problem> {
        let width = match header {
            Some(header) if may_split => header.cells.len(),
            None if may_split => width_without_header(body),
            _ => body.iter().chain(header).map(|row| row.cells.len()).max().unwrap_or_default(),
        };
        let mut columns = Column::all(width, header, body);
        for (&(_, column), _) in marks.iter().filter(|&(_, &mark)| mark == Mark::Merged) {
            if let Some(column) = columns.get_mut(column) {
                column.merged += 1;
            }
        }

        let chosen_id =
            options.id_column.as_deref().map(|id| chosen(&columns, id, OptionName::IdColumn)).transpose()?;
        let chosen_texts: Vec<_> = (options.text_columns.iter())
            .map(|wanted| Ok(&columns[chosen(&columns, wanted, OptionName::TextColumn)?]))
            .collect::<Result<_, Problem>>()?;
        let chosen_texts = (!chosen_texts.is_empty()).then(|| TextColumns::chosen(&chosen_texts));
        let text = match &chosen_texts {
            Some(chosen) => chosen.first_column(),
            None if header.is_none() && sentences_overflow(body, width) => width - 1,
            None => text_column(&columns, chosen_id)?,
        };
        let id = chosen_id.or_else(|| id_column(&columns, text));

        let others = columns.iter().filter(|c| c.index != text && Some(c.index) != id && !c.cells.is_empty());
        let named = |role| others.clone().find(|column| column.role == Some(role)).map(|column| column.index);
        let keys = others.clone().filter(|column| matches!(column.role, Some(Role::Id | Role::Number)));
        let fallback_texts = (others.clone()).filter(|column| {
            options.text_columns.is_empty() && matches!(column.role, Some(Role::Text | Role::Title))
        });
        let called = |wanted| others.clone().find_map(|c| c.name.filter(|name| same_name(name, wanted)));
        let links = called("normative").and_then(|_| called("links"));
        let parent = links.or_else(|| columns[named(Role::Parent)?].name);
        let spare: Vec<_> = others.clone().collect();
        let text_columns =
            chosen_texts.unwrap_or_else(|| TextColumns::detected(&columns[text], &spare, body, id));
        Ok(Self {
            notice: unused_notice(&text_columns.unused(&columns[text], &spare)),
            is_text_chosen: !options.text_columns.is_empty(),
            text_columns,
            names: columns.iter().map(Column::attribute_name).collect(),
            exclusion_fields: columns.iter().map(|column| ExclusionField::named(column.name?)).collect(),
            text,
            fallback_texts: fallback_texts.map(|column| column.index).collect(),
            id,
            aliases: keys.filter(|column| column.distinct() == 1.0).map(|column| column.index).collect(),
            title: named(Role::Title),
            section: named(Role::Section),
            parents: others
                .clone()
                .filter(|c| parent.is_some() && c.name == parent)
                .map(|c| c.index)
                .collect(),
            has_link_fingerprints: links.is_some(),
        })
    }
}

fn unused_notice(columns: &[&Column]) -> Option<Notice> {
    let names = columns.iter().map(ToString::to_string).reduce(|all, name| format!("{all} and {name}"))?;
    let text = format!(
        "a part of each requirement seems to be in column {names}, which is not checked; to join columns, name each \
         as a text column"
    );
    Some(Notice::new(text, &[OptionName::TextColumn]))
}

/// Without a header, the usual width of a row is the table's, not counting the cells at its end
/// that only continue a sentence after an unquoted comma.
fn width_without_header(body: &[Row]) -> usize {
    let continues = |cell: &str| cell.starts_with(' ') && !id::is_id(cell.trim());
    let width = |row: &Row| {
        let is_cut = |pair: &&[String]| pair[0].trim().contains(' ') && continues(&pair[1]);
        row.cells.len() - row.cells.windows(2).rev().take_while(is_cut).count()
    };
    let (usual, _) = most_common(body.iter().take(PADDED_ROWS).map(width)).unwrap_or_default();
    usual
}

/// Whether most rows have the normative part of their sentence beyond the last column, cut off by a comma.
fn sentences_overflow(body: &[Row], width: usize) -> bool {
    let overflows = |row: &&Row| row.cells.iter().skip(width).any(|cell| wording::is_normative(cell));
    body.iter().filter(overflows).count() * 2 > body.len()
}

/// The column that the user named or numbered.
fn chosen(columns: &[Column], wanted: &str, option: OptionName) -> Result<usize, Problem> {
    let named: Vec<_> =
        columns.iter().filter(|c| c.name.is_some_and(|name| same_name(name, wanted))).collect();
    let mut filled = named.iter().filter(|column| !column.cells.is_empty());
    match (filled.next().or(named.first()), filled.next()) {
        (Some(first), Some(second)) => Err(ambiguous(first, second, option)),
        (Some(column), None) => Ok(column.index),
        (None, _) => match wanted.trim().parse::<usize>() {
            Ok(number) if (1..=columns.len()).contains(&number) => Ok(number - 1),
            _ => Err(Problem::UnknownColumn { wanted: wanted.to_owned(), option, columns: list(columns) }),
        },
    }
}

fn text_column(columns: &[Column], id: Option<usize>) -> Result<usize, Problem> {
    let candidates = columns.iter().filter(|column| Some(column.index) != id);
    let mut scored: Vec<_> =
        candidates.map(|c| (c.text_score(), c)).filter(|&(score, _)| score > 0.0).collect();
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let (top, best, rest) = match scored.split_first() {
        Some((&(top, best), rest)) if !best.holds_titles() => (top, best, rest),
        _ => return Err(no_text(columns, scored.first().map(|&(_, titles)| titles))),
    };
    match rest.iter().find(|(score, rival)| *score >= TIE * top && rival.cells != best.cells) {
        Some((_, rival)) => Err(ambiguous(best, rival, OptionName::TextColumn)),
        None => Ok(best.index),
    }
}

/// Why no column will do as the text. `titles` is the one that came closest, if any did.
fn no_text(columns: &[Column], titles: Option<&Column>) -> Problem {
    let empty = columns.iter().find(|c| c.role == Some(Role::Text) && c.cells.is_empty());
    let named = || columns.iter().find(|c| c.role == Some(Role::Title) && !c.cells.is_empty());
    match (empty, titles.or_else(named), list(columns)) {
        (Some(column), _, columns) => Problem::EmptyTextColumn { column: column.to_string(), columns },
        (None, Some(column), columns) => Problem::OnlyTitles { column: column.to_string(), columns },
        (None, None, columns) => Problem::NoTextColumn { columns },
    }
}

/// A column that is plainly named as the id is taken even if it repeats itself, so that the
/// repeat is reported. A vaguer name needs more evidence from the contents.
fn id_column(columns: &[Column], text: usize) -> Option<usize> {
    let is_complete = |column: &Column| column.cells.len() * 2 > columns[text].cells.len();
    let looks_like_ids = |column: &Column| {
        column.holds_ids()
            && match (column.index < text, column.holds_numbers()) {
                (true, false) => column.distinct() > DISTINCT_IDS,
                (true, true) => column.distinct() > DISTINCT_NUMBERS,
                (false, false) => column.distinct() == 1.0,
                (false, true) => false,
            }
    };
    let rank = |column: &Column| match (column.role, is_complete(column)) {
        (Some(Role::RequirementId), true) => Some(0),
        (Some(Role::Id), true) => Some(1),
        (Some(Role::Number), true) if column.distinct() == 1.0 => Some(2),
        (Some(Role::RequirementId | Role::Id), false) => Some(3),
        (None | Some(Role::Number | Role::Text | Role::Title), true) if looks_like_ids(column) => Some(4),
        _ => None,
    };
    let candidates = columns.iter().filter(|column| column.index != text && !column.cells.is_empty());
    let ranked = candidates.filter_map(|c| Some((rank(c)?, c.holds_numbers(), c.index)));
    ranked.min().map(|(_, _, index)| index)
}

fn ambiguous(first: &Column, second: &Column, option: OptionName) -> Problem {
    Problem::AmbiguousColumn { first: first.to_string(), second: second.to_string(), option }
}

fn list(columns: &[Column]) -> Vec<String> {
    columns
        .iter()
        .filter(|column| column.name.is_some() || !column.cells.is_empty())
        .map(Column::to_string)
        .collect()
}
