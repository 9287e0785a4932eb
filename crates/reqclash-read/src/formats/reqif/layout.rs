//! Decides which attributes hold the text and the id. Each type of object may have its own.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::export::{Export, Form, Meaning, Object, Value};
use crate::table::{self, NORMATIVE_WEIGHT, Role, SENTENCE_WORDS, same_name};
use crate::text::{id, wording};
use crate::{OptionName, Options, Problem};

/// Where a text is exported both plain and formatted, the plain one has no remnants of fields and pictures.
const PLAIN_ADVANTAGE: f64 = 1.15;

/// Indices into [`Export::attributes`].
pub(super) struct Layout<'a> {
    text_by_kind: HashMap<&'a str, usize>,
    /// The attributes that the user chose to continue the text.
    further_texts: Vec<usize>,
    /// The attributes that may hold the id, the best first.
    ids: Vec<usize>,
    pub(super) is_text_chosen: bool,
    pub(super) is_id_chosen: bool,
}

/// The values that one attribute has in some objects.
struct Column<'a> {
    attribute: usize,
    meaning: Meaning,
    values: Vec<&'a Value>,
    /// The share of the objects that have a value.
    filled: f64,
}

impl<'a> Layout<'a> {
    pub(super) fn find(export: &'a Export, options: &Options) -> Result<Self, Problem> {
        let texts = options.text_columns.iter().map(|name| chosen(export, name, OptionName::TextColumn));
        let texts: Vec<_> = texts.try_collect()?;
        let text = texts.first().copied();
        let id =
            options.id_column.as_ref().map(|name| chosen(export, name, OptionName::IdColumn)).transpose()?;
        let text_by_kind = match text {
            Some(text) => export.objects.iter().map(|object| (object.kind.as_str(), text)).collect(),
            None => text_attributes(export),
        };
        let ids = id.map_or_else(|| id_attributes(export), |id| vec![id]);
        Ok(Self {
            text_by_kind,
            further_texts: texts.into_iter().skip(1).collect(),
            ids,
            is_text_chosen: text.is_some(),
            is_id_chosen: id.is_some(),
        })
    }

    pub(super) fn text_attribute(&self, object: &Object) -> Option<usize> {
        self.text_by_kind.get(object.kind.as_str()).copied()
    }

    pub(super) fn text(&self, object: &Object) -> Option<String> {
        let attributes = self.text_attribute(object).into_iter().chain(self.further_texts.iter().copied());
        Some(attributes.filter_map(|attribute| object.value(attribute)).join(" "))
            .filter(|text| !text.is_empty())
    }

    pub(super) fn id<'o>(&self, object: &'o Object) -> Option<&'o str> {
        let others =
            self.ids.iter().filter(|&&id| self.is_id_chosen || Some(id) != self.text_attribute(object));
        others.copied().find_map(|id| object.value(id))
    }
}

/// The attribute that the user named or numbered. "Text" will do for "ReqIF.Text".
fn chosen(export: &Export, wanted: &str, option: OptionName) -> Result<usize, Problem> {
    let named = |name: &str| export.attributes.iter().position(|attribute| same_name(&attribute.name, name));
    let numbered = || wanted.trim().parse::<usize>().ok()?.checked_sub(1);
    named(wanted)
        .or_else(|| named(&format!("ReqIF.{wanted}")))
        .or_else(|| numbered().filter(|&index| index < export.attributes.len()))
        .ok_or_else(|| Problem::UnknownAttribute {
            wanted: wanted.to_owned(),
            option,
            attributes: export.attribute_list(),
        })
}

fn text_attributes(export: &Export) -> HashMap<&str, usize> {
    let kinds = export.objects.iter().into_group_map_by(|object| object.kind.as_str());
    let kinds = kinds.into_iter().map(|(kind, objects)| (kind, columns(export, &objects))).collect_vec();
    let is_conventional =
        export.attributes.iter().any(|a| matches!(a.meaning, Meaning::Text | Meaning::Chapter));
    let best_by = |score: &dyn Fn(&Column) -> f64| -> HashMap<&str, usize> {
        let best = |columns: &[Column]| {
            let scored = columns.iter().map(|column| (score(column), column.attribute));
            scored.filter(|&(score, _)| score > 0.0).min_by(|(a, _), (b, _)| b.total_cmp(a))
        };
        kinds.iter().filter_map(|(kind, columns)| Some((*kind, best(columns)?.1))).collect()
    };
    let found = best_by(&|column| column.text_score(is_conventional));
    if found.is_empty() && !is_conventional { best_by(&|column| column.last_resort_score()) } else { found }
}

fn id_attributes(export: &Export) -> Vec<usize> {
    let columns = columns(export, &export.objects.iter().collect_vec());
    let ranked = columns.iter().filter_map(|column| Some((column.id_rank()?, column.attribute)));
    ranked.sorted().map(|(_, attribute)| attribute).collect()
}

fn columns<'a>(export: &Export, objects: &[&'a Object]) -> Vec<Column<'a>> {
    let mut by_attribute = BTreeMap::<usize, Vec<&Value>>::new();
    for value in objects.iter().flat_map(|object| &object.values) {
        by_attribute.entry(value.attribute).or_default().push(value);
    }
    let column = |(attribute, values): (usize, Vec<_>)| Column {
        attribute,
        meaning: export.attributes[attribute].meaning,
        filled: values.len() as f64 / objects.len() as f64,
        values,
    };
    by_attribute.into_iter().map(column).collect()
}

impl Column<'_> {
    /// In an export that follows the naming convention, only requirements make another attribute the text.
    fn text_score(&self, is_conventional: bool) -> f64 {
        let name = match self.meaning {
            Meaning::Text => return f64::INFINITY,
            _ if self.is_all(Form::Data) => return 0.0,
            Meaning::Column(Role::Text) => 1.0,
            Meaning::Unknown if !is_conventional || self.normative() > 0.0 => 0.0,
            _ => return 0.0,
        };
        let sentences = self.share(|text| text.split_whitespace().count() >= SENTENCE_WORDS);
        let score = name + self.filled * (sentences + NORMATIVE_WEIGHT * self.normative());
        if self.is_all(Form::Plain) { score * PLAIN_ADVANTAGE } else { score }
    }

    /// Used if no attribute has a text score: prefers requirements under any name, then any text with spaces.
    fn last_resort_score(&self) -> f64 {
        match self.meaning {
            _ if self.is_all(Form::Data) => 0.0,
            Meaning::Unknown => self.filled * self.share(|text| text.contains(' ')),
            _ if self.normative() > 0.5 => 1.0 + self.filled,
            _ => 0.0,
        }
    }

    /// How likely this is the id; lower is better. A vaguer name needs more evidence from the values.
    fn id_rank(&self) -> Option<(bool, u8)> {
        let distinct = self.values.iter().map(|value| &value.text).unique().count();
        let are_keys = || distinct == self.values.len() && self.filled > 0.5 && self.share(id::is_id) == 1.0;
        let rank = match self.meaning {
            Meaning::Column(Role::RequirementId) => 0,
            Meaning::Column(Role::Id) => 1,
            Meaning::Column(Role::Number) if are_keys() => 2,
            Meaning::Unknown | Meaning::Column(Role::Title)
                if are_keys() && self.share(|text| text.starts_with(char::is_alphabetic)) == 1.0 =>
            {
                3
            }
            _ => return None,
        };
        Some((distinct * 2 < self.values.len(), rank))
    }

    fn is_all(&self, form: Form) -> bool {
        self.values.iter().all(|value| value.form == form)
    }

    fn normative(&self) -> f64 {
        self.share(wording::is_requirement)
    }

    fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        table::share(&self.values, |value| test(&value.text))
    }
}
