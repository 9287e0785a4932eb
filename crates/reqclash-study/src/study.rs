//! From pair files to a folder of results.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use reqclash_energy::{Meters, Watts};
use reqclash_stores::Servers;
use serde_json::{Value, json};

use crate::bench::Bench;
use crate::dataset::{Census, Dataset};
use crate::journal::Journal;
use crate::lab::Lab;
use crate::output::Folder;
use crate::{Error, Plan, Progress, Results, classification, retrieval};

/// Carries out a plan, or what its journal in `output` lacks of it, and writes every result there.
pub fn run(
    plan: &Plan,
    files: &[PathBuf],
    output: &Path,
    on_progress: &(dyn Fn(Progress<'_>) + Sync),
) -> Result<Results, Error> {
    plan.validate(files.len())?;
    let bench = Bench { meters: Meters::detect(plan.watts_per_core.map(Watts)), grid: plan.grid()? };
    let (servers, judges) = (plan.servers()?, classification::terms(plan)?);
    let (datasets, censuses) = read(files)?;
    // Before a journal is begun, which a mistyped address would be bound to.
    servers.iter().try_for_each(|it| it.open().map(drop))?;
    let folder = Folder::prepare(output, files)?;
    let mut journal = Journal::open(&folder.journal(), &terms(plan, servers.as_ref(), &censuses, &bench))?;
    journal.agree(&judges)?;
    let on_models = &|progress: reqclash_core::models::Progress<'_>| on_progress(Progress::Model(progress));
    let mut lab = Lab { plan, servers, bench, journal, on_progress, on_models };

    let compare = |(file, dataset)| retrieval::compare(&mut lab, dataset, plan.k_for(file));
    let retrieved: Vec<_> = datasets.iter().enumerate().map(compare).try_collect()?;
    let judged = classification::judge(&mut lab, &datasets, &retrieved)?;

    let results = Results::new(&lab, censuses, retrieved, &judged);
    folder.write(&results, &judged.runs)?;
    Ok(results)
}

fn read(files: &[PathBuf]) -> Result<(Vec<Dataset>, Vec<Census>), Error> {
    let (datasets, censuses): (Vec<_>, _) = files.iter().map(|path| Dataset::read(path)).try_collect()?;
    match files.iter().zip(&datasets).duplicates_by(|(_, dataset)| &dataset.name).next() {
        Some((path, _)) => Err(Error::in_file(path, "an earlier file has this name, and results go by name")),
        None => Ok((datasets, censuses)),
    }
}

/// What question 1 depends on. Judges can be added to its journal later.
fn terms(plan: &Plan, servers: Option<&Servers>, censuses: &[Census], bench: &Bench) -> Value {
    let mut terms = json!({
        "files": censuses.iter().map(|it| [&it.name, &it.sha256]).collect_vec(),
        "retrievers": plan.retrievers,
        "k": plan.k,
        "vector model": plan.vector_model,
        "embedding model": plan.embedding_model,
        "seed": plan.seed,
        // As text, which is read back exactly.
        "grid intensity": bench.grid.g_per_kwh().to_string(),
        "watts per core": plan.watts_per_core.map(|watts| watts.to_string()),
    });
    for (name, value) in servers.iter().flat_map(|it| it.summary()) {
        terms[name] = value.into();
    }
    terms
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::Retriever;

    #[test]
    fn the_tables_keep_the_columns_that_users_scripts_read() {
        let folder = tempfile::tempdir().unwrap();
        let pairs = folder.path().join("pairs.csv");
        fs::write(&pairs, "Text1,Text2,Class\nThe lid shall lock.,The lid shall not lock.,Conflict\n")
            .unwrap();
        let plan = Plan { retrievers: vec![Retriever::Graph], ..Plan::default() };
        run(&plan, &[pairs], folder.path(), &|_| {}).unwrap();

        for (name, columns) in include_str!("output/columns.txt").split_whitespace().tuples() {
            let table = fs::read_to_string(folder.path().join(name)).unwrap();
            assert_eq!(table.lines().next(), Some(columns), "{name}");
        }
    }
}
