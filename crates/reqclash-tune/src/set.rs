//! Specifications with labels.
//!
//! A folder may hold `labelled/NAME/{requirements,gold}.csv`, where unlisted pairs are neutral;
//! `clean/NAME.csv`, where all pairs are neutral; and `pairs/NAME.csv` with `Text1,Text2,Class`, where unlisted pairs are unknown.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use reqclash_core::Verdict;
use reqclash_core::retrieve::Candidate;
use reqclash_core::spec::{Glossary, Reading, Requirement, RequirementId, Specification};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Labelled,
    Pairs,
    Clean,
}

/// Two requirements in the order of the file.
pub(crate) type Pair = [RequirementId; 2];

pub(crate) struct Set {
    pub name: String,
    pub layout: Layout,
    pub specification: Specification,
    /// `None` is neutral.
    pub labels: HashMap<Pair, Option<Verdict>>,
}

impl Set {
    /// Every set of a folder, by layout and name.
    pub(crate) fn all_in(folder: &Path) -> anyhow::Result<Vec<Self>> {
        let mut sets = Vec::new();
        for (name, layout) in
            [("labelled", Layout::Labelled), ("pairs", Layout::Pairs), ("clean", Layout::Clean)]
        {
            let entries = folder.join(name).read_dir().into_iter().flatten();
            for path in
                entries.map_ok(|entry| entry.path()).try_collect::<_, Vec<PathBuf>, _>()?.into_iter().sorted()
            {
                sets.push(Self::load(&path, layout).with_context(|| path.display().to_string())?);
            }
        }
        ensure!(!sets.is_empty(), "{}: no labelled, pairs or clean folder here", folder.display());
        Ok(sets)
    }

    /// The most severe label between any copies of two statements.
    pub(crate) fn label(&self, pair: Candidate) -> Option<Verdict> {
        self.copies(pair).filter_map(|pair| *self.labels.get(&pair)?).min()
    }

    /// Every pair of a copy of one statement and a copy of another.
    pub(crate) fn copies(&self, pair: Candidate) -> impl Iterator<Item = Pair> {
        let [a, b] = pair.statements().map(|it| &self.specification.statement(it).copies);
        a.iter().cartesian_product(b).filter(|(a, b)| a != b).map(|(&a, &b)| [a.min(b), a.max(b)])
    }

    fn load(path: &Path, layout: Layout) -> anyhow::Result<Self> {
        let (requirements, label_rows) = match layout {
            Layout::Clean => (
                Reading::of_files(&[path.to_owned()], &reqclash_read::Options::default())?.requirements,
                Vec::new(),
            ),
            Layout::Labelled => {
                let texts = rows::<RequirementRow>(&path.join("requirements.csv"))?;
                (
                    texts
                        .into_iter()
                        .map(|it| Requirement { section: it.section, ..Requirement::new(it.id, it.text) })
                        .collect(),
                    rows::<LabelRow>(&path.join("gold.csv"))?,
                )
            }
            Layout::Pairs => {
                let plain = |text: &String| text.split_whitespace().join(" ");
                let label_rows = reqclash_study::read_rows(path)?
                    .iter()
                    .map(|it| LabelRow {
                        a: plain(&it.texts[0]),
                        b: plain(&it.texts[1]),
                        label: it.class.to_string(),
                    })
                    .collect_vec();
                (
                    label_rows
                        .iter()
                        .flat_map(|it| [&it.a, &it.b])
                        .unique()
                        .map(|text| Requirement::new(text, text))
                        .collect_vec(),
                    label_rows,
                )
            }
        };
        let indices: HashMap<_, _> =
            requirements.iter().enumerate().map(|(at, it)| (it.id.clone(), RequirementId::new(at))).collect();
        let mut labels = HashMap::new();
        for row in label_rows.iter().filter(|row| row.a != row.b) {
            let [a, b] = [&row.a, &row.b]
                .map(|id| indices.get(id).with_context(|| format!("there is no requirement {id}")));
            let (&a, &b) = (a?, b?);
            let label: &mut Option<Verdict> = labels.entry([a.min(b), a.max(b)]).or_default();
            *label = label.iter().copied().chain(verdict(&row.label)?).min();
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name,
            layout,
            specification: Specification::new(requirements, &Glossary::default()),
            labels,
        })
    }
}

#[derive(Deserialize)]
struct RequirementRow {
    id: String,
    section: Option<String>,
    text: String,
}

#[derive(Deserialize)]
struct LabelRow {
    a: String,
    b: String,
    label: String,
}

fn verdict(label: &str) -> anyhow::Result<Option<Verdict>> {
    Ok(match label.to_lowercase().as_str() {
        "neutral" => None,
        "conflict" => Some(Verdict::Conflict),
        "mismatch" => Some(Verdict::Mismatch),
        "duplicate" => Some(Verdict::Duplicate),
        _ => bail!("the label {label:?} is not neutral, conflict, mismatch or duplicate"),
    })
}

pub(crate) fn rows<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Vec<T>> {
    let read = || csv::Reader::from_path(path)?.deserialize().collect::<Result<_, _>>();
    read().with_context(|| path.display().to_string())
}
