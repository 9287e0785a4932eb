//! A project's own terms: which are synonyms, and which are not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::frame::Aliases;
use crate::lexicon::Stem;

/// A project's synonyms, distinct terms, exclusive values and parts.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Glossary {
    /// The phrases of a group name one thing.
    pub synonyms: Vec<Vec<String>>,
    /// The phrases of a group name different things, however alike they look.
    pub distinct: Vec<Vec<String>>,
    /// The phrases of a group are values of which only one holds at a time.
    pub exclusive: Vec<Vec<String>>,
    /// The parts of each thing, which add up against a limit on it.
    pub parts: BTreeMap<String, Vec<String>>,
}

/// A glossary file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum GlossaryError {
    /// The file cannot be read.
    #[error("{}: cannot read the glossary: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// The file is not a valid glossary.
    #[error("{}: {problem}\nA glossary is a TOML file such as: synonyms = [[\"drone\", \"UAV\"]]", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, and where.
        problem: String,
    },
}

/// What a glossary says of two different terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Distinction {
    Distinct,
    Exclusive,
}

pub(crate) type Distinctions = FxHashMap<(Stem, Stem), Distinction>;

impl Glossary {
    /// Reads a TOML file.
    pub fn load(path: &Path) -> Result<Self, GlossaryError> {
        let invalid = |problem: String| GlossaryError::Invalid { path: path.into(), problem };
        let text = fs::read_to_string(path)
            .map_err(|cause| GlossaryError::Unreadable { path: path.into(), cause })?;
        let glossary: Self =
            toml::from_str(&text).map_err(|error| invalid(error.to_string().trim_end().to_owned()))?;
        let is_phrase = |phrase: &&String| phrase.contains(char::is_alphanumeric);
        let mut groups = glossary.synonyms.iter().chain(&glossary.distinct).chain(&glossary.exclusive);
        match groups.find(|group| group.len() < 2 || group.iter().filter(is_phrase).count() < group.len()) {
            Some(group) => {
                Err(invalid(format!("the group {group:?} needs two or more phrases, none of them empty")))
            }
            None => Ok(glossary),
        }
    }

    /// Adds each phrase to the `aliases`, so that it is read as one name, and returns how those names differ.
    pub(crate) fn register(&self, aliases: &mut Aliases) -> Distinctions {
        let first_name = |phrase: &'_ String| {
            let group =
                self.synonyms.iter().find(|group| group.iter().any(|it| it.eq_ignore_ascii_case(phrase)));
            group.map_or(phrase, |group| &group[0]).clone()
        };
        let mut register = |phrase: &String| aliases.add_name(phrase, &first_name(phrase));
        self.synonyms.iter().flatten().for_each(|phrase| _ = register(phrase));
        let mut distinctions = Distinctions::default();
        for (groups, distinction) in
            [(&self.distinct, Distinction::Distinct), (&self.exclusive, Distinction::Exclusive)]
        {
            for group in groups {
                let stems = group.iter().map(&mut register).collect_vec();
                distinctions
                    .extend(stems.iter().cartesian_product(&stems).map(|(&a, &b)| ((a, b), distinction)));
            }
        }
        distinctions
    }
}
