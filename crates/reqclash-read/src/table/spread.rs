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
    (Part::Condition("In"), &["operatingmode", "applicablemode", "applicablemodes", "applicablestate", "appliesin"]),
    (Part::Condition("If"), &["if"]),
    (Part::Condition("Given"), &["given"]),
    (Part::Min, &["min", "minimum", "minvalue", "minimumvalue", "lowerlimit", "lowerbound"]),
    (Part::Max, &["max", "maximum", "maxvalue", "maximumvalue", "upperlimit", "upperbound"]),
    (Part::Value, &["value", "limit", "threshold", "typ", "typical", "nominal", "nominalvalue", "targetvalue", "requiredvalue"]),
    (Part::Unit, &["unit", "units", "uom"]),
];

/// The most characters in a unit that starts with a capital, such as "Mbit/s".
const LONGEST_SYMBOL: usize = 6;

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
    /// The unit in a header such as "Max [V]".
    unit: Option<&'a str>,
    /// Whether the first row of the body holds such words, and no requirement.
    pub(super) has_stem_row: bool,
}

impl<'a> TextColumns<'a> {
    /// The `text` column with those that complete it, where `others` are the columns that have no use yet.
    pub(super) fn detected(
        main: &Column<'a>,
        others: &[&Column<'a>],
        body: &'a [Row],
        id: Option<usize>,
    ) -> Self {
        let text = main.index;
        let is_stem = |row: &&Row| {
            let opening =
                row.cell(text).filter(|it| wording::is_normative(it) && sentence::ends_mid_sentence(it, ""));
            let goes_on =
                body.iter().skip(1).filter_map(|row| row.cell(text)).all(|it| !wording::is_binding(it));
            opening.is_some() && goes_on && body.len() > 1 && id.is_none_or(|id| row.cell(id).is_none())
        };
        let stem = body.first().filter(is_stem);
        let mut texts: Vec<_> = match stem {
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
        texts[0].1 = main.name.and_then(wording::stem).unwrap_or(texts[0].1);
        let is_for_tests = others.iter().filter_map(|column| column.name).any(|name| {
            wording::opens_with(name, &["test", "expected"])
                && name.contains(' ')
                && !name.to_lowercase().ends_with("id")
        });
        let parts = others.iter().copied().filter(|column| fits_its_name(column, is_for_tests)).collect_vec();
        Self {
            texts,
            parts: parts.iter().filter_map(|column| part_of(column)).collect(),
            unit: unit_of(&parts),
            has_stem_row: stem.is_some(),
        }
    }

    /// Exactly the columns that the user chose. There is at least one.
    pub(super) fn chosen(columns: &[&Column<'a>]) -> Self {
        let is_text = |column: &&&Column| part_of(column).is_none();
        let mut texts = columns.iter().filter(is_text).map(|column| (column.index, "")).collect_vec();
        if texts.is_empty() {
            texts.extend(columns.last().map(|column| (column.index, "")));
        }
        let parts =
            columns.iter().filter_map(|column| part_of(column)).filter(|(_, it)| *it != texts[0].0).collect();
        Self { texts, parts, unit: unit_of(columns), has_stem_row: false }
    }

    /// The column that the sentence starts in.
    pub(super) fn first_column(&self) -> usize {
        self.texts[0].0
    }

    /// Every column that the requirement is made from.
    pub(super) fn all(&self) -> impl Iterator<Item = usize> {
        self.texts.iter().map(|it| it.0).chain(self.parts.iter().map(|it| it.1))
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
        let lacks_figures = self.parts.is_empty()
            && text.mostly(|it| wording::is_normative(it) && sentence::ends_mid_sentence(it, ""));
        let has_figures =
            |column: &Column| lacks_figures && column.index > text.index && column.holds_numbers();
        let has_criteria = |column: &Column| {
            column.name.is_some_and(|it| wording::opens_with(it, &["acceptance"]))
                && column.mostly(wording::is_requirement)
        };
        let is_part = |column: &Column| {
            part_of(column).is_some_and(|(part, _)| part != Part::Unit) && fits_its_name(column, false)
        };
        others
            .iter()
            .copied()
            .filter(|it| {
                !is_used(it.index) && (is_part(it) || completes(it) || has_figures(it) || has_criteria(it))
            })
            .collect()
    }

    /// The requirement of a row whose first column of text holds `first`.
    pub(super) fn of(&self, row: &Row, first: Option<&str>) -> Option<String> {
        let cells = [first].into_iter().chain(self.texts[1..].iter().map(|&(column, _)| row.cell(column)));
        let pieces = cells.zip(&self.texts).filter_map(|(cell, &(_, stem))| Some([stem, cell?]));
        let text = pieces.flatten().filter(|piece| !piece.is_empty()).join(" ");
        (!text.is_empty()).then(|| self.with_conditions(row, self.with_limits(row, text)))
    }

    fn cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = (Part, &'r str)> {
        self.parts.iter().filter_map(move |&(part, column)| {
            Some((
                part,
                row.cell(column).filter(|cell| applies(cell) || (part == Part::Unit && *cell == "%"))?,
            ))
        })
    }

    fn with_conditions(&self, row: &Row, text: String) -> String {
        let cells = self.cells(row).collect_vec();
        cells
            .into_iter()
            .rev()
            .fold(text, |text, (part, cell)| conditional(part, cell, &text).unwrap_or(text))
    }

    fn with_limits(&self, row: &Row, text: String) -> String {
        let cell = |wanted| self.cells(row).find(|&(part, _)| part == wanted).map(|(_, cell)| cell);
        let figure = |wanted| cell(wanted).filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        let open = text.trim_end_matches(['.', ':', ' ']);
        let is_waiting =
            wording::words(open).last().is_some_and(|last| wording::is_one_of(last, BEFORE_FIGURE));
        let has_own_unit = self.cells(row).any(|(part, cell)| part != Part::Unit && cell.ends_with('%'));
        let unit = cell(Part::Unit)
            .or(self.unit)
            .filter(|_| !has_own_unit)
            .map_or(String::new(), |unit| format!(" {unit}"));
        let (figures, limit) = match (figure(Part::Min), figure(Part::Max), figure(Part::Value)) {
            (Some(min), Some(max), _) if min != max => (vec![min, max], format!("from {min} to {max}")),
            (Some(only), Some(_), _) => (vec![only], only.to_owned()),
            (Some(only), None, _) | (None, Some(only), _)
                if is_waiting || only.starts_with(['<', '>', '≤', '≥']) =>
            {
                (vec![only], only.to_owned())
            }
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
    Some((part_named(column.name?)?, column.index))
}

/// Under "When" there may be dates, under "Condition" a word such as "New", and under "Unit" a department.
fn fits_its_name(column: &Column, is_for_tests: bool) -> bool {
    let is_vague = column.name.is_some_and(|name| wording::is_one_of(name, &["when", "condition"]));
    match part_of(column) {
        Some((Part::Condition(_), _)) if is_vague => column.mostly(|it| {
            !applies(it) || it.split(' ').skip(1).any(|word| word.starts_with(char::is_lowercase))
        }),
        Some((Part::Condition(_), _)) => !is_for_tests,
        Some((Part::Unit, _)) => {
            column.mostly(|it| it.chars().count() <= LONGEST_SYMBOL || !it.starts_with(char::is_uppercase))
        }
        part => part.is_some(),
    }
}

fn unit_of<'a>(columns: &[&Column<'a>]) -> Option<&'a str> {
    let names =
        columns.iter().filter(|it| matches!(part_of(it), Some((Part::Min | Part::Max | Part::Value, _))));
    names.filter_map(|column| column.name?.split(['[', '(', ']', ')']).nth(1)).all_equal_value().ok()
}

fn part_named(name: &str) -> Option<Part> {
    let name = names::normalized(name.split(['[', '(']).next()?);
    NAMES.iter().find(|(_, names)| names.contains(&name.as_str())).map(|&(part, _)| part)
}

/// `text` after the `value` of a field, if the field's `name` is that of a condition.
pub(crate) fn with_condition(name: &str, value: &str, text: &str) -> Option<String> {
    conditional(part_named(name).filter(|_| applies(value))?, value, text)
}

fn conditional(part: Part, cell: &str, text: &str) -> Option<String> {
    let (Part::Condition(opening), cell) = (part, cell.trim_end_matches(['.', ',', ':', ';'])) else {
        return None;
    };
    let condition = if wording::is_condition(cell) {
        cell.to_owned()
    } else {
        format!("{opening} {}", sentence::continued(cell))
    };
    let is_new = !text.to_lowercase().contains(&cell.to_lowercase());
    is_new.then(|| format!("{condition}, {}", sentence::continued(text)))
}

fn applies(cell: &str) -> bool {
    cell.contains(char::is_alphanumeric) && !wording::is_one_of(cell, BLANKS)
}
