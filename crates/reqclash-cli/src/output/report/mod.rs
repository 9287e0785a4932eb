//! A report of findings, with one module for each format.
//!
//! To add a format, write its module, add it to [`Format`] and [`ReportView::write`], and have `reqclash-read`
//! recognise its output, so that a report in a checked folder is not read as a specification.

mod html;
mod junit;
mod markdown;
mod sarif;
mod sheet;
mod text;

use std::io::Write;

use itertools::Itertools;
use reqclash::{Finding, Report, Verdict};
pub(crate) use sheet::import::{Import, Sheet};

use super::text::summary;
use super::write_json;
use crate::args::Format;
use crate::destination::Destination;

/// A report, with the options that affect how it is shown.
#[derive(Clone, Copy)]
pub(crate) struct ReportView<'r> {
    pub report: &'r Report,
    /// The least severe verdict that fails the run.
    pub fail_on: Option<Verdict>,
    /// Whether text and SARIF show accepted findings and false alarms. Other formats show and mark them.
    pub shows_dismissed: bool,
    /// Whether text ends with the cost of each stage, and not only the total.
    pub shows_stages: bool,
}

impl ReportView<'_> {
    pub(crate) fn fails(&self, finding: &Finding) -> bool {
        finding.is_open() && self.fail_on.is_some_and(|mildest| finding.verdict <= mildest)
    }

    pub(crate) fn write(&self, format: Format, destination: &Destination) -> anyhow::Result<()> {
        let write = |render: fn(&mut dyn Write, &Self) -> _| destination.write(|out, _| render(out, self));
        match format {
            Format::Text => destination.write_text(|out, width| text::write(out, self, width)),
            Format::Json => destination.write(|out, _| write_json(out, self.report)),
            Format::Html => write(html::write),
            Format::Sarif => write(sarif::write),
            Format::Junit => write(junit::write),
            Format::Csv => write(sheet::csv::write),
            Format::Xlsx => destination.write_bytes(&sheet::xlsx::workbook(self)?),
            Format::Markdown => write(markdown::write),
        }
    }

    /// What every format records about the run, as labels and values. The inputs come last, since there may be
    /// thousands.
    fn run_facts(&self) -> Vec<(&'static str, String)> {
        let (report, counts) = (self.report, self.report.counts);
        let mut facts = vec![
            ("Tool", format!("reqclash {}", report.version)),
            ("Requirements", counts.requirements.to_string()),
            ("Possible pairs", counts.possible_pairs.to_string()),
            ("Pairs examined", counts.candidates.to_string()),
            ("Pairs never examined", counts.never_examined.to_string()),
            ("Pairs not judged", counts.not_judged.to_string()),
            ("Footprint", summary::cost(&report.footprint.total)),
            ("Fails on", self.fail_on.map_or("never".to_owned(), |verdict| verdict.to_string())),
        ];
        facts.extend(
            report
                .since
                .iter()
                .map(|it| ("Findings that the change left untouched", it.unchanged.to_string())),
        );
        facts.extend(report.settings.iter().map(|(name, value)| ("Setting", format!("{name} = {value}"))));
        facts.extend(report.models.is_empty().then(|| ("Model", "none".to_owned())));
        facts.extend(report.models.iter().map(|it| {
            ("Model", format!("{} ({})", it.name, [&it.revision].into_iter().chain(&it.precision).join(", ")))
        }));
        facts.extend(report.notices.iter().map(|notice| ("Warning", notice.to_string())));
        facts.extend(report.since.iter().filter_map(|it| Some(("Since commit", it.commit.clone()?))));
        facts.extend(report.inputs.iter().map(|it| {
            let party = it.party.map(|party| format!("{party}, ")).unwrap_or_default();
            ("Input", format!("{} ({party}SHA-256 {})", it.source, it.sha256))
        }));
        facts
    }

    /// The facts about the run and then the report's lists, for the formats that have no other place for those.
    fn facts_and_lists(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let lists = summary::lists(self.report).into_iter();
        let lines = lists.flat_map(|list| list.lines.into_iter().map(move |line| (list.heading, line)));
        self.run_facts().into_iter().chain(lines)
    }
}

/// The first side or quote, and the others, for the formats that give the first a place of its own.
fn split_first<I: Iterator>(mut sides: I) -> (I::Item, I) {
    (sides.next().expect("a finding has at least two sides"), sides)
}
