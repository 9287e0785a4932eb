//! Puts a row's requirement together where it is spread over columns: a condition, the text, and its limits.

use itertools::Itertools;

use super::Row;
use super::column::Column;
use super::names::{self, Role};
use crate::text::{sentence, wording};

/// What a column adds to the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// With the word that introduces a cell which has none.
    Condition(&'static str),
    Min,
    Max,
    Value,
    Unit,
}

/// Whole names, as [`names::normalized`] gives them.
#[rustfmt::skip]
const NAMES: &[(Part, &[&str])] = &[
    (Part::Condition("When"), &[
        "condition", "conditions", "precondition", "preconditions", "trigger", "triggerevent", "when", "applieswhen",
    ]),
    (Part::Condition("While"), &["while"]),
    (Part::Condition("If"), &["if"]),
    (Part::Condition("Given"), &["given"]),
    (Part::Min, &["min", "minimum", "minvalue", "minimumvalue", "lowerlimit", "lowerbound"]),
    (Part::Max, &["max", "maximum", "maxvalue", "maximumvalue", "upperlimit", "upperbound"]),
    (Part::Value, &["value", "limit", "threshold", "nominal", "nominalvalue", "targetvalue", "requiredvalue"]),
    (Part::Unit, &["unit", "units", "uom"]),
];

/// What authors write in a cell that does not apply.
const BLANKS: &[&str] = &["n/a", "na", "none", "always", "any", "all", "tbd", "yes", "no", "true", "false"];

/// A text that ends on one of these is waiting for its figure.
#[rustfmt::skip]
const BEFORE_FIGURE: &[&str] =
    &["exceed", "within", "than", "least", "most", "below", "above", "under", "over", "every", "after", "to"];

pub(super) struct TextColumns<'a> {
    /// The columns of the sentence itself, each with the words that a row under the header gives for all rows.
    texts: Vec<(usize, &'a str)>,
    parts: Vec<(Part, usize)>,
    /// Whether the first row of the body holds such words, and no requirement.
    pub(super) has_stem_row: bool,
}

impl<'a> TextColumns<'a> {
    /// The `text` column with those that complete it, where `others` are the columns that have no use yet.
    pub(super) fn detected(text: usize, others: &[&Column], body: &'a [Row], id: Option<usize>) -> Self {
        let is_stem = |row: &&Row| {
            let opening =
                row.cell(text).filter(|it| wording::is_normative(it) && sentence::ends_mid_sentence(it, ""));
            let goes_on =
                body.iter().skip(1).filter_map(|row| row.cell(text)).all(|it| !wording::is_binding(it));
            opening.is_some() && goes_on && body.len() > 1 && id.is_none_or(|id| row.cell(id).is_none())
        };
        let stem = body.first().filter(is_stem);
        let texts = match stem {
            Some(row) => {
                (text..row.cells.len()).map_while(|column| Some((column, row.cell(column)?))).collect()
            }
            None => {
                // A header that is merged over two columns leaves the second without a name.
                let continues = |column: &&&Column| {
                    column.index == text + 1
                        && column.name.is_none()
                        && column.mostly(|it| it.starts_with(char::is_lowercase) && it.contains(' '))
                };
                [text]
                    .into_iter()
                    .chain(others.iter().find(continues).map(|it| it.index))
                    .map(|it| (it, ""))
                    .collect()
            }
        };
        Self {
            texts,
            parts: others.iter().filter_map(|column| part_of(column)).collect(),
            has_stem_row: stem.is_some(),
        }
    }

    /// Exactly the columns that the user chose. There is at least one.
    pub(super) fn chosen(columns: &[&Column]) -> Self {
        let is_text = |column: &&&Column| part_of(column).is_none();
        let mut texts = columns.iter().filter(is_text).map(|column| (column.index, "")).collect_vec();
        if texts.is_empty() {
            texts.extend(columns.last().map(|column| (column.index, "")));
        }
        let parts =
            columns.iter().filter_map(|column| part_of(column)).filter(|(_, it)| *it != texts[0].0).collect();
        Self { texts, parts, has_stem_row: false }
    }

    /// The column that the sentence starts in.
    pub(super) fn first_column(&self) -> usize {
        self.texts[0].0
    }

    /// The columns among `others` that seem to hold a part of the requirement, and are not used.
    pub(super) fn unused<'c>(&self, text: &Column, others: &[&'c Column<'c>]) -> Vec<&'c Column<'c>> {
        let are_fragments = !text.mostly(wording::is_normative) && !text.mostly(sentence::is_finished);
        let is_used =
            |index| self.texts.iter().any(|it| it.0 == index) || self.parts.iter().any(|it| it.1 == index);
        let completes = |column: &Column| {
            are_fragments
                && matches!(column.role, None | Some(Role::Text))
                && column.mostly(|cell| cell.starts_with(char::is_lowercase) && cell.split(' ').count() > 2)
        };
        let is_part = |column: &Column| part_of(column).is_some_and(|(part, _)| part != Part::Unit);
        others.iter().copied().filter(|it| !is_used(it.index) && (is_part(it) || completes(it))).collect()
    }

    /// The requirement of a row whose first column of text holds `first`.
    pub(super) fn of(&self, row: &Row, first: Option<&str>) -> Option<String> {
        let cells = [first].into_iter().chain(self.texts[1..].iter().map(|&(column, _)| row.cell(column)));
        let pieces = cells.zip(&self.texts).filter_map(|(cell, &(_, stem))| Some([stem, cell?]));
        let text = pieces.flatten().filter(|piece| !piece.is_empty()).join(" ");
        (!text.is_empty()).then(|| self.with_conditions(row, self.with_limits(row, text)))
    }

    fn cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = (Part, &'r str)> {
        let applies = |cell: &&str| cell.contains(char::is_alphanumeric) && !wording::is_one_of(cell, BLANKS);
        self.parts.iter().filter_map(move |&(part, column)| {
            Some((
                part,
                row.cell(column).filter(|cell| applies(cell) || (part == Part::Unit && *cell == "%"))?,
            ))
        })
    }

    fn with_conditions(&self, row: &Row, text: String) -> String {
        let condition = |(part, cell): (Part, &str)| {
            let (Part::Condition(opening), cell) = (part, cell.trim_end_matches(['.', ',', ':', ';'])) else {
                return None;
            };
            let is_new = !text.to_lowercase().contains(&cell.to_lowercase());
            is_new.then(|| {
                if wording::is_condition(cell) {
                    cell.to_owned()
                } else {
                    format!("{opening} {}", sentence::continued(cell))
                }
            })
        };
        let pieces = self.cells(row).filter_map(condition).chain([text.clone()]).enumerate();
        pieces.map(|(at, piece)| if at == 0 { piece } else { sentence::continued(&piece) }).join(", ")
    }

    fn with_limits(&self, row: &Row, text: String) -> String {
        let cell = |wanted| self.cells(row).find(|&(part, _)| part == wanted).map(|(_, cell)| cell);
        let figure = |wanted| cell(wanted).filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        let open = text.trim_end_matches(['.', ':', ' ']);
        let is_waiting =
            wording::words(open).last().is_some_and(|last| wording::is_one_of(last, BEFORE_FIGURE));
        let unit = cell(Part::Unit).map_or(String::new(), |unit| format!(" {unit}"));
        let (figures, limit) = match (figure(Part::Min), figure(Part::Max), figure(Part::Value)) {
            (Some(min), Some(max), _) if min != max => (vec![min, max], format!("from {min} to {max}")),
            (Some(only), Some(_), _) => (vec![only], only.to_owned()),
            (Some(only), None, _) | (None, Some(only), _) if is_waiting => (vec![only], only.to_owned()),
            (Some(min), None, _) => (vec![min], format!("at least {min}")),
            (None, Some(max), _) => (vec![max], format!("at most {max}")),
            // A bare number under "Value" may be the requirement's worth to the business.
            (None, None, Some(value)) if is_waiting || !unit.is_empty() || value.contains(' ') => {
                (vec![value], value.to_owned())
            }
            _ => return text,
        };
        let numbers = text
            .split(|c: char| !c.is_ascii_digit() && c != '.')
            .map(|it| it.trim_matches('.'))
            .collect_vec();
        let is_stated = |figure: &&str| {
            numbers.contains(&figure.trim_start_matches(['-', '+']))
                || (figure.contains(' ') && text.contains(figure))
        };
        if figures.iter().all(is_stated) {
            return text;
        }
        let link = match (sentence::is_finished(&text), wording::is_normative(open)) {
            _ if is_waiting => "",
            (true, _) => ":",
            (false, true) => "",
            (false, false) => " shall be",
        };
        format!("{open}{link} {limit}{unit}.")
    }
}

fn part_of(column: &Column) -> Option<(Part, usize)> {
    let name = names::normalized(column.name?);
    NAMES.iter().find(|(_, names)| names.contains(&name.as_str())).map(|&(part, _)| (part, column.index))
}
