//! Which requirements are checked, and which of them may be compared.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use super::{Group, Requirement, RequirementId};

/// The user's filters, and the attribute that tells product variants apart.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// A requirement must pass every filter, except that several wanted values of one attribute are alternatives.
    pub filters: Vec<Filter>,
    /// Two requirements are compared if they share a value of this attribute, or one has none.
    pub group_by: Option<String>,
}

/// `Status=Approved`, or `Status!=Rejected`.
#[derive(Clone, Debug)]
pub struct Filter {
    /// The attribute.
    pub name: String,
    /// One of its values. The empty string matches a blank.
    pub value: String,
    /// Whether the value is demanded, and not ruled out.
    pub is_wanted: bool,
}

/// A selection that names an unknown attribute, or leaves nothing to check.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum SelectionError {
    #[error("no requirement has a value for {name:?}; the columns and attributes are {known}")]
    Unknown { name: String, known: String },
    #[error("no requirement passes the filter; {0}")]
    Empty(String),
}

/// How many names or values an error lists.
const MAX_LISTED: usize = 30;

impl Selection {
    /// The requirements to check, in groups.
    pub fn groups(&self, requirements: &[Requirement]) -> Result<Vec<Group>, SelectionError> {
        for name in self.filters.iter().map(|filter| &filter.name).chain(&self.group_by) {
            if requirements.iter().all(|it| cells(it, name).next().is_none()) {
                let known = requirements.iter().flat_map(fields).map(|(name, _)| name);
                return Err(SelectionError::Unknown { name: name.clone(), known: listed(known) });
            }
        }
        let mut variants = BTreeMap::<_, Vec<_>>::new();
        let mut shared = Vec::new();
        for (at, it) in RequirementId::all(requirements.len())
            .zip(requirements)
            .filter(|(_, it)| self.failed_filter(it).is_none())
        {
            let values = self.group_by.iter().flat_map(|name| cells(it, name)).flat_map(parts);
            let values = values.map(str::to_lowercase).unique().collect_vec();
            if values.is_empty()
                || values.iter().any(|value| ["all", "common", "*"].contains(&value.as_str()))
            {
                shared.push(at);
            } else {
                values.into_iter().for_each(|value| variants.entry(value).or_default().push(at));
            }
        }
        if variants.is_empty() && shared.is_empty() {
            return Err(self.empty_error(requirements));
        }
        Ok(Group::of_variants(variants.into_values().collect(), shared))
    }

    /// The filter that keeps a requirement out, if one does.
    pub fn failed_filter(&self, requirement: &Requirement) -> Option<&Filter> {
        let has_alternative = |failed: &Filter| {
            let mut others =
                self.filters.iter().filter(|other| other.is_wanted && same(&other.name, &failed.name));
            failed.is_wanted && others.any(|other| other.holds(requirement))
        };
        self.filters.iter().find(|filter| !filter.holds(requirement) && !has_alternative(filter))
    }

    fn empty_error(&self, requirements: &[Requirement]) -> SelectionError {
        let values =
            |name| format!("{name} is one of {}", listed(requirements.iter().flat_map(|it| cells(it, name))));
        SelectionError::Empty(
            self.filters.iter().map(|filter| filter.name.as_str()).unique().map(values).join("; "),
        )
    }
}

impl Filter {
    fn holds(&self, requirement: &Requirement) -> bool {
        let mut values = cells(requirement, &self.name).flat_map(|cell| parts(cell).chain([cell])).peekable();
        let matches = if values.peek().is_none() {
            self.value.trim().is_empty()
        } else {
            values.any(|it| same(it, &self.value))
        };
        matches == self.is_wanted
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}={}", self.name, if self.is_wanted { "" } else { "!" }, self.value)
    }
}

fn fields(requirement: &Requirement) -> impl Iterator<Item = (&str, &str)> {
    let Requirement { id, title, section, attributes, .. } = requirement;
    let own = [("id", Some(id)), ("title", title.as_ref()), ("section", section.as_ref())];
    let own = own.into_iter().filter_map(|(name, value)| Some((name, value?.as_str())));
    attributes.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(own)
}

fn cells<'r>(requirement: &'r Requirement, name: &'r str) -> impl Iterator<Item = &'r str> {
    fields(requirement)
        .filter(move |(own, value)| same(own, name) && !value.trim().is_empty())
        .map(|(_, value)| value)
}

/// A cell may list several values.
fn parts(cell: &str) -> impl Iterator<Item = &str> {
    cell.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty())
}

fn same(a: &str, b: &str) -> bool {
    a.trim().chars().flat_map(char::to_lowercase).eq(b.trim().chars().flat_map(char::to_lowercase))
}

fn listed<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.unique_by(|word| word.to_lowercase()).take(MAX_LISTED).map(|word| format!("{word:?}")).join(", ")
}
