//! Scores the provers on specifications with planted conflicts among three or more requirements.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use reqclash_core::cost::Ledger;
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::spec::{Glossary, Reading, Specification};
use reqclash_core::{Pipeline, Settings};
use serde::Deserialize;

use crate::set::rows;

/// A reported set is a listed one if the two share this much of their members.
const MIN_SHARED: f32 = 0.6;

#[derive(Deserialize)]
struct ListedSet {
    ids: String,
    label: String,
}

pub(crate) fn run(folder: &Path) -> anyhow::Result<()> {
    let settings =
        Settings { models: ModelSettings::default().with_precision_from_env()?, ..Settings::default() };
    let models = &mut Models::new(&settings.models, &|_| {});
    let entries = folder.read_dir().with_context(|| folder.display().to_string())?;
    let paths: Vec<_> = entries.map_ok(|entry| entry.path()).try_collect()?;
    let mut all = [0; 4];
    for path in paths.into_iter().sorted() {
        let reading =
            Reading::of_files(&[path.join("requirements.csv")], &reqclash_read::Options::default())?;
        let specification = &Specification::new(reading.requirements, &Glossary::default());
        let sets = Pipeline {
            specification,
            settings: &settings,
            models,
            ledger: &mut Ledger::open(None),
            stores: None,
        }
        .sets()?;
        let id = |requirement| specification.requirements()[requirement].id.as_str();
        let reported = sets.iter().map(|set| set.requirements().map(id).collect()).collect_vec();
        let listed = rows::<ListedSet>(&path.join("sets.csv"))?;
        let conflicts =
            listed.iter().filter(|it| it.label == "conflict").map(|it| it.ids.split(' ').collect());
        let counts = counts(&conflicts.collect_vec(), &reported);
        print(&path.file_name().unwrap_or_default().to_string_lossy(), counts);
        all = std::array::from_fn(|at| all[at] + counts[at]);
    }
    print("(all)", all);
    Ok(())
}

/// How many sets are listed, how many of those are found, how many with exactly their members, and how many are false.
fn counts(listed: &[BTreeSet<&str>], reported: &[BTreeSet<&str>]) -> [usize; 4] {
    let is_among = |set: &&BTreeSet<&str>, others: &[BTreeSet<&str>]| {
        others.iter().any(|other| {
            set.intersection(other).count() as f32 >= MIN_SHARED * set.union(other).count() as f32
        })
    };
    [
        listed.len(),
        listed.iter().filter(|it| is_among(it, reported)).count(),
        listed.iter().filter(|it| reported.contains(it)).count(),
        reported.iter().filter(|it| !is_among(it, listed)).count(),
    ]
}

fn print(name: &str, [listed, found, exactly, wrong]: [usize; 4]) {
    println!("{name:24} listed {listed}  found {found}  exactly {exactly}  false {wrong}");
}
