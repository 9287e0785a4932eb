//! The flags that say what to read.

use std::path::{Path, PathBuf};

use clap::Args;
use reqclash::{Check, Decisions, Rows};

use super::{SetIfSome, wildcards};
use crate::glossary;

#[derive(Debug, Args)]
pub(crate) struct InputArgs {
    /// Files, folders, or - for standard input: CSV, Excel, ReqIF, Word, PDF, Markdown, reStructuredText,
    /// AsciiDoc, text, Gherkin, StrictDoc, Doorstop, TRLC or JSON
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Report only findings between PATH, called theirs, and these files or folders, called ours
    #[arg(long, value_name = "OURS", num_args = 1.., help_heading = "Input")]
    against: Vec<PathBuf>,
    /// The column or attribute of ids, by name or number [default: detected]
    #[arg(long, value_name = "COLUMN", help_heading = "Input")]
    id_column: Option<String>,
    /// The column or attribute of texts, by name or number; may be repeated to join several [default: detected]
    #[arg(long, value_name = "COLUMN", help_heading = "Input")]
    text_column: Vec<String>,
    /// Read only this sheet, by name or number; may be repeated [default: all that hold requirements]
    #[arg(long, help_heading = "Input")]
    sheet: Vec<String>,
    /// How the rows of a table, or the paragraphs of a document, are interpreted
    #[arg(long, value_enum, default_value_t, help_heading = "Input")]
    rows: Rows,
    /// Skip the files that match, as in .gitignore, or an unread part such as "a.pdf:page 7"; may be repeated
    #[arg(long, value_name = "PATTERN", help_heading = "Input")]
    exclude: Vec<String>,
    /// Keep only requirements with this value, or with NAME!=VALUE those without it; may be repeated
    #[arg(long = "where", value_name = "NAME=VALUE", value_parser = filter, help_heading = "Input")]
    filters: Vec<(String, String)>,
    /// Compare requirements only if they share a value in this column, such as a product variant
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    group_by: Option<String>,
    /// A TOML file of the project's synonyms, distinct terms, exclusive values and parts
    /// [default: reqclash-glossary.toml beside the specification]
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    glossary: Option<PathBuf>,
}

fn filter(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as Status=Approved or Status!=Rejected")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl InputArgs {
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        wildcards::expand(&self.paths)
    }

    pub(crate) fn check(&self) -> Check {
        let check = self.sheet.iter().fold(Check::new(), Check::sheet);
        let check = wildcards::expand(&self.against).into_iter().fold(check, Check::against);
        let check = self.exclude.iter().fold(check, Check::exclude);
        let check = self.filters.iter().fold(check, |check, (name, value)| match name.strip_suffix('!') {
            Some(name) => check.not_having(name, value),
            None => check.having(name, value),
        });
        check
            .rows(self.rows)
            .set_if_some(&self.group_by, Check::group_by)
            .set_if_some(&self.id_column, Check::id_column)
            .text_columns(&self.text_column)
            .set_if_some(
                &Some(self.glossary()).filter(|it| self.glossary.is_some() || it.exists()),
                Check::glossary,
            )
    }

    /// The files and folders of both parties.
    fn specification(&self) -> Vec<PathBuf> {
        wildcards::expand(&[&self.paths[..], &self.against].concat())
    }

    /// The paths beside which the decisions and the glossary are kept. The other party's document may lie anywhere, so
    /// files that exist already come first, and then a place within the working folder.
    pub(crate) fn paths_beside_decisions(&self) -> Vec<PathBuf> {
        let choices = [self.specification(), self.paths(), wildcards::expand(&self.against)];
        let choices = choices.iter().filter(|paths| !paths.is_empty());
        let in_use =
            |paths: &&Vec<_>| Decisions::beside(*paths).path().exists() || glossary::beside(paths).exists();
        let is_near = |paths: &&Vec<_>| Decisions::beside(*paths).path().is_relative();
        choices
            .clone()
            .find(in_use)
            .or_else(|| choices.clone().find(is_near))
            .cloned()
            .unwrap_or_else(|| self.paths())
    }

    /// The default one need not exist.
    pub(crate) fn glossary(&self) -> PathBuf {
        self.glossary.clone().unwrap_or_else(|| glossary::beside(&self.paths_beside_decisions()))
    }

    /// Every file that is read, which no output may replace.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.specification().into_iter().chain([self.glossary()])
    }
}

#[derive(Debug, Args)]
pub(crate) struct SinceArgs {
    /// Report only the findings that are new since this git revision, or since the older copy at this path
    #[arg(long, value_name = "REVISION", help_heading = "Input")]
    since: Option<String>,
}

impl SinceArgs {
    /// The older copy, which no output may replace.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.since.iter().map(PathBuf::from)
    }

    pub(crate) fn apply(&self, check: Check) -> Check {
        match &self.since {
            None => check,
            Some(path) if path == "-" || Path::new(path).exists() => check.since_copy(path),
            Some(revision) => check.since_revision(revision),
        }
    }
}
