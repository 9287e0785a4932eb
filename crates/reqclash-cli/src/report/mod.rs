//! A small renderer for each output format.

mod excerpt;
mod explanation;
mod findings;
mod footprint;
mod forecast;
mod frames;
mod html;
mod inventory;
mod junit;
mod markdown;
mod marking;
mod provenance;
mod sarif;
mod sheet;
mod summary;
mod wording;
mod wrapping;

use std::io::{self, Write};

pub(crate) use explanation::explanation;
pub(crate) use forecast::forecast;
pub(crate) use frames::frames;
pub(crate) use inventory::inventory;
use reqclash::{Finding, Report, Verdict};
pub(crate) use sheet::import::{Import, Sheet};

use crate::args::Format;
use crate::destination::Destination;

/// A report, and how the user wants it taken.
#[derive(Clone, Copy)]
pub(crate) struct View<'r> {
    pub report: &'r Report,
    /// The mildest verdict that fails the run.
    pub fail_on: Option<Verdict>,
    /// Whether text shows accepted findings and false alarms. Other formats mark them.
    pub shows_dismissed: bool,
}

impl View<'_> {
    pub(crate) fn fails(&self, finding: &Finding) -> bool {
        finding.is_open() && self.fail_on.is_some_and(|mildest| finding.verdict <= mildest)
    }

    pub(crate) fn write(&self, format: Format, destination: &Destination) -> anyhow::Result<()> {
        destination.spare(self.report.inputs.iter().map(|input| input.source.as_str()))?;
        let text = |render: fn(&mut dyn Write, &Self) -> _| destination.write(|out, _| render(out, self));
        match format {
            Format::Text => destination.write(|out, width| findings::write(out, self, width)),
            Format::Json => destination.write(|out, _| json(out, self.report)),
            Format::Html => text(html::write),
            Format::Sarif => text(sarif::write),
            Format::Junit => text(junit::write),
            Format::Csv => text(sheet::csv::write),
            Format::Xlsx => destination.write_bytes(&sheet::xlsx::workbook(self)?),
            Format::Markdown => text(markdown::write),
        }
    }
}

pub(crate) fn json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    // JSON allows a bare DEL, but the filter that keeps styles out of files would drop it.
    writeln!(out, "{}", serde_json::to_string_pretty(value)?.replace('\u{7f}', "\\u007f"))
}

/// "1 conflict", "2 mismatches".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}
