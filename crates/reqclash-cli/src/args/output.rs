//! The flags that say where a result goes, and in which format.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Args, ValueEnum};

use crate::destination::Destination;

#[derive(Debug, Args)]
pub(crate) struct OutputArgs<F: ValueEnum + Send + Sync + 'static> {
    /// How the result is written [default: by the extension of --output, or else text]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write to this file and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Of a report on findings.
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

/// Of anything else.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Text,
    Json,
}

impl<F: ValueEnum + Default + Copy + Send + Sync> OutputArgs<F> {
    /// An extension is a format's name, or one of its aliases. A double one, as in `out.sarif.json`, goes first.
    pub(crate) fn format(&self) -> F {
        let by_extension = || {
            let name = self.output.as_ref()?.file_name()?.to_string_lossy();
            name.match_indices('.').find_map(|(at, _)| F::from_str(&name[at + 1..], true).ok())
        };
        self.format.or_else(by_extension).unwrap_or_default()
    }

    pub(crate) fn destination<'p>(
        &self,
        inputs: impl Iterator<Item = &'p Path>,
    ) -> anyhow::Result<Destination> {
        Destination::new(self.output.as_deref(), inputs)
    }
}

impl OutputArgs<Format> {
    /// A destination that can take the format.
    pub(crate) fn report_destination<'p>(
        &self,
        inputs: impl Iterator<Item = &'p Path>,
    ) -> anyhow::Result<Destination> {
        let destination = self.destination(inputs)?;
        ensure!(
            self.format() != Format::Xlsx || !destination.is_terminal(),
            "a workbook cannot be shown in a terminal; add --output review.xlsx"
        );
        Ok(destination)
    }
}
