//! Writes the folder of results. Each file is replaced atomically, and no input is ever overwritten.

mod report;
mod table;
mod tables;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use reqclash_core::atomic;
use table::Table;

use crate::classification::Run;
use crate::{Error, Results};

/// The name of the report in the folder.
pub const REPORT: &str = "report.html";
const RESULTS: &str = "results.json";
const JOURNAL: &str = "journal.jsonl";
const PREDICTIONS: &str = "predictions.csv";

type Tabulate = fn(&Results) -> Table;

/// Every table is always written, so that none is left over from an earlier run.
const TABLES: [(&str, Tabulate); 9] = [
    ("datasets.csv", tables::datasets),
    ("retrieval.csv", tables::retrieval),
    ("recall.csv", tables::recall),
    ("weights.csv", tables::weights),
    ("classification.csv", tables::classification),
    ("configurations.csv", |results| tables::summaries(&results.configurations)),
    ("judges.csv", |results| tables::summaries(&results.judges)),
    ("savings.csv", |results| tables::savings(&results.savings)),
    ("emissions.csv", tables::emissions),
];

pub(crate) struct OutputFolder<'p>(&'p Path);

impl<'p> OutputFolder<'p> {
    /// Creates the folder and checks that the results can go there, before any work is done.
    pub(crate) fn prepare(path: &'p Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let names = [REPORT, RESULTS, JOURNAL, PREDICTIONS].into_iter().chain(TABLES.map(|(name, _)| name));
        for output in names.map(|name| path.join(name)).filter(|output| output.exists()) {
            if !output.is_file() {
                return Err(Error::in_file(
                    &output,
                    "a result must be written here, but this is not a file; choose another output folder",
                )
                .about_output());
            }
            if inputs
                .iter()
                .any(|input| input.is_file() && same_file::is_same_file(input, &output).unwrap_or(false))
            {
                return Err(Error::in_file(
                    &output,
                    "a result would overwrite this input; choose another output folder",
                )
                .about_output());
            }
        }
        fs::create_dir_all(path)
            .map_err(|cause| Error::in_file(path, format!("cannot make this folder: {cause}")))?;
        Ok(Self(path))
    }

    pub(crate) fn journal(&self) -> PathBuf {
        self.0.join(JOURNAL)
    }

    pub(crate) fn write(&self, results: &Results, runs: &[Run<'_>]) -> Result<(), Error> {
        for (name, tabulate) in TABLES {
            self.replace(name, |out| tabulate(results).write_csv(out))?;
        }
        self.replace(PREDICTIONS, |out| tables::predictions(runs).write_csv(out))?;
        self.replace(REPORT, |out| out.write_all(report::page(results).0.as_bytes()))?;
        self.replace(RESULTS, |out| {
            serde_json::to_writer_pretty(&mut *out, results)?;
            writeln!(out)
        })
    }

    fn replace(
        &self,
        name: &str,
        render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.0.join(name);
        atomic::replace(&path, |out| render(out))
            .map_err(|cause| Error::in_file(&path, format!("cannot write this file: {cause}")))
    }
}
