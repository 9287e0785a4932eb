//! How much of exact vector search's result a check keeps, when it searches for every statement at once.

use std::path::PathBuf;

use anyhow::ensure;
use itertools::Itertools;
use rayon::prelude::*;
use reqclash_core::retrieve::Retriever;
use reqclash_core::{Glossary, Ledger, Models, Pipeline, Reading, Settings, Specification};

const TOP: usize = 5;
/// Exact search is run for about this many statements.
const SAMPLE: usize = 1000;

pub(crate) fn run(file: PathBuf) -> anyhow::Result<()> {
    let reading = Reading::of_files(&[file], &reqclash_read::Options::default())?;
    let specification = &Specification::new(reading.requirements, &Glossary::default());
    let all = (0..specification.statements().len()).collect_vec();
    ensure!(all.len() > TOP, "the file needs more than {TOP} different requirements");
    let settings = &Settings::default();
    let (models, ledger) = (&mut Models::new(settings, &|_| {}), &mut Ledger::open(None));
    let vectors = Pipeline { specification, settings, models, ledger, stores: None }.embed()?;

    let found = vectors.neighbours_of_each(&all, TOP);
    let kept = |&at: &usize| {
        let exact = vectors.neighbours(at, TOP);
        exact.iter().filter(|it| found[at].iter().any(|other| other.statement == it.statement)).count()
    };
    let kept: Vec<_> = all.par_iter().step_by(all.len().div_ceil(SAMPLE)).map(kept).collect();
    println!("{:.4}", kept.iter().sum::<usize>() as f64 / (TOP * kept.len()) as f64);
    Ok(())
}
