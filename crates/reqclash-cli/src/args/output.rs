//! The flags for a command's result: where it is written, in which format, and which findings fail the run.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use reqclash::{Report, Verdict};
use serde::Serialize;

use crate::destination::Destination;
use crate::output::report::ReportView;
use crate::output::write_json;

#[derive(Debug, Args)]
pub(crate) struct OutputArgs<F: ValueEnum + Send + Sync + 'static> {
    /// How the result is written [default: by the extension of --output, or else text]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// The formats of a report on findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    #[value(alias = "htm")]
    Html,
    #[value(alias = "sarif.json")]
    Sarif,
    #[value(alias = "xml")]
    Junit,
    Csv,
    Xlsx,
    #[value(alias = "md")]
    Markdown,
}

/// The formats of the other results.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Text,
    Json,
}

impl<F: ValueEnum + Default + Copy + Send + Sync> OutputArgs<F> {
    /// The format that was given, or else the one whose name or alias is the output's extension. A double
    /// extension, as in `out.sarif.json`, is tried first.
    pub(crate) fn format(&self) -> F {
        let by_extension = || {
            let name = self.output.as_ref()?.file_name()?.to_string_lossy();
            name.match_indices('.').find_map(|(at, _)| F::from_str(&name[at + 1..], true).ok())
        };
        self.format.or_else(by_extension).unwrap_or_default()
    }

    pub(crate) fn destination(&self, inputs: impl Iterator<Item = PathBuf>) -> anyhow::Result<Destination> {
        Destination::new(self.output.as_deref(), inputs)
    }
}

impl OutputArgs<PlainFormat> {
    /// Writes a result as JSON, or as text with `write_text`.
    pub(crate) fn write<T: Serialize>(
        &self,
        destination: &Destination,
        result: &T,
        write_text: impl FnOnce(&mut dyn Write, &T, usize) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        match self.format() {
            PlainFormat::Text => destination.write_text(|out, width| write_text(out, result, width)),
            PlainFormat::Json => destination.write(|out, _| write_json(out, result)),
        }
    }
}

impl OutputArgs<Format> {
    /// Like `destination`, but refuses to write a workbook to a terminal.
    pub(crate) fn report_destination(
        &self,
        inputs: impl Iterator<Item = PathBuf>,
    ) -> anyhow::Result<Destination> {
        let destination = self.destination(inputs)?;
        ensure!(
            self.format() != Format::Xlsx || !destination.is_terminal(),
            "a workbook cannot be shown in a terminal; add --output review.xlsx"
        );
        Ok(destination)
    }
}

#[derive(Debug, Args)]
pub(crate) struct ReportArgs {
    /// Exit with status 1 if an open finding has this verdict or a more severe one
    #[arg(long, value_name = "VERDICT", default_value = "conflict")]
    fail_on: FailOn,
    /// In text, show the time, energy and carbon of each stage
    #[arg(long)]
    footprint: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FailOn {
    Conflict,
    Mismatch,
    Duplicate,
    Never,
}

impl ReportArgs {
    pub(crate) fn view<'r>(&self, report: &'r Report) -> ReportView<'r> {
        ReportView { report, fail_on: self.threshold(), shows_dismissed: false, shows_stages: self.footprint }
    }

    /// The least severe verdict that fails a run.
    fn threshold(&self) -> Option<Verdict> {
        match self.fail_on {
            FailOn::Conflict => Some(Verdict::Conflict),
            FailOn::Mismatch => Some(Verdict::Mismatch),
            FailOn::Duplicate => Some(Verdict::Duplicate),
            FailOn::Never => None,
        }
    }
}
