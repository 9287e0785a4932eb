//! The flags that say where a result goes, and in which format.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::destination::Destination;

#[derive(Debug, Args)]
pub(crate) struct OutputArgs<F: ValueEnum + Send + Sync + 'static> {
    /// [default: by the extension of --output, or else text]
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
}

/// Of anything else.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum PlainFormat {
    #[default]
    Text,
    Json,
}

impl<F: ValueEnum + Default + Copy + Send + Sync> OutputArgs<F> {
    /// An extension is a format's name, or one of its aliases.
    pub(crate) fn format(&self) -> F {
        let by_extension = || F::from_str(self.output.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or_default()
    }

    pub(crate) fn destination<'p>(
        &self,
        inputs: impl Iterator<Item = &'p Path>,
    ) -> anyhow::Result<Destination> {
        Destination::new(self.output.as_deref(), inputs)
    }
}
