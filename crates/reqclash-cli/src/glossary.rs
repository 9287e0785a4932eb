//! The glossary that a project has without naming one, and the synonyms that a review adds to it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};
use reqclash::Decisions;
use reqclash_core::atomic;
use toml_edit::{Array, DocumentMut, Value};

pub(crate) const FILE_NAME: &str = "reqclash-glossary.toml";

/// It stands where the decisions do by default.
pub(crate) fn beside(paths: &[PathBuf]) -> PathBuf {
    Decisions::beside(paths).path().with_file_name(FILE_NAME)
}

/// Makes two names synonyms, in the group that either already has. The file keeps its comments and its layout.
pub(crate) fn add_synonyms(path: &Path, names: [&str; 2]) -> anyhow::Result<()> {
    let is_name = |name: &&str| name.contains(char::is_alphanumeric);
    ensure!(
        names.iter().all(is_name) && !names[0].eq_ignore_ascii_case(names[1]),
        "give two different names"
    );
    let text = match fs::read_to_string(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
        text => text.with_context(|| format!("{}: cannot read the glossary", path.display()))?,
    };
    let text = with_synonyms(&text, names)
        .with_context(|| format!("{}: the glossary is damaged; repair it", path.display()))?;
    atomic::replace(&atomic::resolve(path), |out| out.write_all(text.as_bytes()))
        .with_context(|| format!("{}: cannot write the glossary", path.display()))
}

fn with_synonyms(text: &str, names: [&str; 2]) -> anyhow::Result<String> {
    let mut glossary: DocumentMut = text.parse()?;
    let groups = glossary
        .entry("synonyms")
        .or_insert(Array::new().into())
        .as_array_mut()
        .context("`synonyms` is no list")?;
    let has = |group: &Value, name: &str| {
        group
            .as_array()
            .into_iter()
            .flatten()
            .any(|it| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(name)))
    };
    let [first, second] = names.map(|name| groups.iter().position(|group| has(group, name)));
    let (into, added): (_, Vec<Value>) = match (first, second) {
        (None, None) => {
            let mut group = Value::from_iter(names);
            group.decor_mut().set_prefix("\n  ");
            groups.push_formatted(group);
            groups.set_trailing_comma(true);
            if groups.trailing().as_str().is_none_or(|it| !it.contains('\n')) {
                groups.set_trailing("\n");
            }
            return Ok(glossary.to_string());
        }
        (Some(a), Some(b)) if a == b => return Ok(text.to_owned()),
        (Some(a), Some(b)) => {
            (a.min(b), groups.remove(a.max(b)).as_array().into_iter().flatten().cloned().collect())
        }
        (Some(at), None) => (at, vec![names[1].into()]),
        (None, Some(at)) => (at, vec![names[0].into()]),
    };
    let group =
        groups.get_mut(into).and_then(Value::as_array_mut).expect("a group that has a name is a list");
    added.into_iter().for_each(|name| group.push(name));
    Ok(glossary.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(text: &str, pairs: &[[&str; 2]]) -> String {
        pairs.iter().fold(text.to_owned(), |text, &names| with_synonyms(&text, names).unwrap())
    }

    #[test]
    fn a_name_joins_its_group_and_comments_stay() {
        let text = "# Ours\nsynonyms = [\n  [\"robot\", \"AMR\"], # agreed\n]\n\n[parts]\nrobot = [\"arm\", \"base\"]\n";
        let changed = after(text, &[["vehicle", "amr"], ["Robot", "vehicle"]]);
        assert_eq!(changed, text.replace("\"AMR\"", "\"AMR\", \"vehicle\""));
    }

    #[test]
    fn two_groups_become_one_and_a_quotation_mark_stays_text() {
        let text = after("", &[["cart", "trolley"], ["7\" bin", "tote"], ["tote", "cart"]]);
        let read: toml::Table = toml::from_str(&text).unwrap();
        assert_eq!(read, toml::toml! { synonyms = [["cart", "trolley", "7\" bin", "tote"]] });
    }
}
