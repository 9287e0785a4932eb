//! A development tool that fits the judge's classifiers and measures its accuracy.

mod descent;
mod fit;
mod losses;
mod provers;
mod recall;
mod roles;
mod score;
mod set;

use std::path::PathBuf;

use clap::Parser;

/// Fits and scores the judge of reqclash. Run it from the root of the repository.
#[derive(Parser)]
enum Command {
    /// Fit the classifiers' weights, which take effect at the next build
    Fit {
        /// A folder with `labelled/` and `clean/`
        #[arg(default_value = "benchmark/tuning")]
        folder: PathBuf,
        /// Such a folder of real documents, on which only the last step is fitted
        #[arg(long)]
        real: Option<PathBuf>,
        /// The file to write the weights to
        #[arg(long, default_value = "crates/reqclash-core/data/weights.json")]
        output: PathBuf,
    },
    /// Score the judge
    Score(score::Args),
    /// Count the labelled conflicts that each step of a check loses
    Losses {
        /// A folder with `labelled/` or `pairs/`
        folder: PathBuf,
    },
    /// Score the provers
    Provers {
        /// A folder of specifications, each with a `sets.csv`
        #[arg(default_value = "benchmark/sets/held-out")]
        folder: PathBuf,
    },
    /// Score the frames on a CSV file with the columns text, subject, verb and object
    Roles { file: PathBuf },
    /// Print the share of the exact five nearest neighbours that a check's vector search finds
    Recall { file: PathBuf },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Fit { folder, real, output } => fit::run(&folder, real.as_deref(), &output),
        Command::Score(args) => score::run(&args),
        Command::Losses { folder } => losses::run(&folder),
        Command::Provers { folder } => provers::run(&folder),
        Command::Roles { file } => roles::run(&file),
        Command::Recall { file } => recall::run(file),
    }
}
