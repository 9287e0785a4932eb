//! Runs a study, from files of pairs to a folder of results.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use reqclash_core::models::language::SlmSettings;
use reqclash_energy::{Meters, Watts};
use reqclash_stores::Servers;
use serde_json::{Value, json};

use crate::context::StudyContext;
use crate::cost::CostMeter;
use crate::dataset::{Dataset, Statistics};
use crate::journal::Journal;
use crate::output::OutputFolder;
use crate::{Error, Plan, Progress, Results, classification, retrieval};

/// Runs a plan and writes the results to `output`. Work that the journal in `output` already has is not
/// repeated.
pub fn run(
    plan: &Plan,
    files: &[PathBuf],
    output: &Path,
    on_progress: &(dyn Fn(Progress<'_>) + Sync),
) -> Result<Results, Error> {
    plan.validate(files.len())?;
    let has_local_server = plan.language_models.iter().any(SlmSettings::has_local_server);
    let meters = Meters::detect(plan.watts_per_core.map(Watts)).with_gpus(has_local_server);
    let meter = CostMeter { meters, grid: plan.intensity()? };
    let servers = plan.servers()?;
    // A judge's invalid settings are refused before a journal is started.
    classification::journal_settings(plan)?;
    let (datasets, statistics) = read(files)?;
    // The servers are tried first, so that no journal is started with a mistyped address.
    servers.iter().try_for_each(|it| it.open().map(drop))?;
    let folder = OutputFolder::prepare(output, files)?;
    let mut journal =
        Journal::open(&folder.journal(), &journal_settings(plan, servers.as_ref(), &statistics, &meter))?;
    let plan = &classification::resumed(plan, &journal)?;
    journal.pin(&classification::journal_settings(plan)?)?;
    let on_models = &|progress: reqclash_core::models::Progress<'_>| on_progress(Progress::Model(progress));
    let mut context = StudyContext { plan, servers, meter, journal, on_progress, on_models };

    let compare = |(file, dataset)| retrieval::compare(&mut context, dataset, plan.k_for(file));
    let retrieved: Vec<_> = datasets.iter().enumerate().map(compare).try_collect()?;
    let judged = classification::judge(&mut context, &datasets, &retrieved)?;

    let results = Results::new(&context, statistics, retrieved, &judged);
    folder.write(&results, &judged.runs)?;
    Ok(results)
}

fn read(files: &[PathBuf]) -> Result<(Vec<Dataset>, Vec<Statistics>), Error> {
    let (datasets, statistics): (Vec<_>, _) = files.iter().map(|path| Dataset::read(path)).try_collect()?;
    match files.iter().zip(&datasets).duplicates_by(|(_, dataset)| &dataset.name).next() {
        Some((path, _)) => {
            Err(Error::in_file(path, "an earlier file has this name, and results are listed by name"))
        }
        None => Ok((datasets, statistics)),
    }
}

/// The settings that retrieval depends on, for the journal's header. Those of the judges are pinned separately,
/// so that judges can be added later. The keys are part of the journal's format.
fn journal_settings(
    plan: &Plan,
    servers: Option<&Servers>,
    statistics: &[Statistics],
    meter: &CostMeter,
) -> Value {
    let mut settings = json!({
        "files": statistics.iter().map(|it| [&it.name, &it.sha256]).collect_vec(),
        "retrievers": plan.retrievers,
        "k": plan.k,
        "vector model": plan.vector_model,
        "embedding model": plan.embedding_model,
        "seed": plan.seed,
        // These numbers are stored as text, which is read back exactly.
        "grid intensity": meter.grid.g_per_kwh().to_string(),
        "watts per core": plan.watts_per_core.map(|watts| watts.to_string()),
    });
    for (name, value) in servers.iter().flat_map(|it| it.summary()) {
        settings[name] = value.into();
    }
    settings
}

#[cfg(test)]
mod tests {
    use std::fs;

    use reqclash_core::retrieve::Retriever;

    use super::*;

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
