//! Measures the recall of a check's approximate vector search, against exact search.

use std::path::PathBuf;

use anyhow::ensure;
use itertools::Itertools;
use rayon::prelude::*;
use reqclash_core::cost::Ledger;
use reqclash_core::models::Models;
use reqclash_core::retrieve::NeighbourSearch;
use reqclash_core::spec::{Glossary, Reading, Specification, StatementId};
use reqclash_core::{Pipeline, Settings};

/// The number of nearest neighbours that are compared.
const TOP: usize = 5;
/// Exact search is run for about this many statements.
const SAMPLE: usize = 1000;

pub(crate) fn run(file: PathBuf) -> anyhow::Result<()> {
    let reading = Reading::of_files(&[file], &reqclash_read::Options::default())?;
    let specification = &Specification::new(reading.requirements, &Glossary::default());
    let all = specification.ids().collect_vec();
    ensure!(all.len() > TOP, "the file needs more than {TOP} different requirements");
    let settings = &Settings::default();
    let (models, ledger) = (
        &mut Models::new(&settings.models.clone().with_precision_from_env()?, &|_| {}),
        &mut Ledger::open(None),
    );
    let vectors = Pipeline { specification, settings, models, ledger, stores: None }.vectors()?;

    let found = vectors.neighbours_of_each(&all, TOP);
    let kept = |&at: &StatementId| {
        let exact = vectors.neighbours(at, TOP);
        exact
            .iter()
            .filter(|it| found[at.index()].iter().any(|other| other.statement == it.statement))
            .count()
    };
    let kept: Vec<_> = all.par_iter().step_by(all.len().div_ceil(SAMPLE)).map(kept).collect();
    println!("{:.4}", kept.iter().sum::<usize>() as f64 / (TOP * kept.len()) as f64);
    Ok(())
}
