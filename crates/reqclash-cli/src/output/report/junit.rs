//! JUnit XML, which nearly every CI server shows. Each finding is a test case.

use std::io::{self, Write};
use std::time::Duration;

use itertools::Itertools;
use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};
use reqclash::{Finding, Record, Side, Skipped, Unjudged};

use super::ReportView;
use crate::output::text::marking::safe_text;
use crate::output::text::summary;
use crate::output::text::wording::{self, listed};
use crate::terminal::safe_line;

/// Follows the XML declaration, so that the reader recognises the file as a report.
const MARKER: &str = "<!-- reqclash report -->";

enum Outcome {
    Passed,
    Skipped,
    NonSuccess(NonSuccessKind),
}

struct Case {
    class: String,
    /// The same in every run, since CI servers track a case by its name.
    name: String,
    outcome: Outcome,
    message: String,
    details: String,
}

pub(super) fn write(out: &mut dyn Write, view: &ReportView<'_>) -> io::Result<()> {
    let report = view.report;
    let cases = (report.unread.iter().map(unread))
        .chain([completion(view)])
        .chain(report.findings.iter().map(|it| finding(view, it)))
        .chain(report.not_judged.iter().map(unjudged))
        .chain(report.resolved.iter().map(resolved));
    let facts = view.facts_and_lists().map(|(label, value)| Property::new(label, attribute(&value)));
    let time = Duration::from_secs_f64(report.footprint.total.seconds);

    let mut suite = TestSuite::new("reqclash");
    suite.set_time(time).add_properties(facts).add_test_cases(cases.map(TestCase::from));
    let mut junit = quick_junit::Report::new("reqclash");
    junit.set_time(time).add_test_suite(suite);
    let xml = junit.to_string().map_err(io::Error::other)?;
    let (declaration, suites) = xml.split_once('\n').expect("the declaration is on a line of its own");
    write!(out, "{declaration}{MARKER}\n{suites}")
}

/// A case that every report has, since some CI servers treat an empty report as a broken build.
fn completion(view: &ReportView<'_>) -> Case {
    let is_stopped = view.report.stopped.is_some();
    Case {
        class: "check".to_owned(),
        name: "The check ran to its end".to_owned(),
        outcome: if is_stopped { Outcome::NonSuccess(NonSuccessKind::Error) } else { Outcome::Passed },
        message: summary::headline(view.report),
        details: summary::details(view.report).join("\n"),
    }
}

fn finding(view: &ReportView<'_>, it: &Finding) -> Case {
    let (outcome, message) = match &it.decision {
        Some(decision) if !it.is_open() => (Outcome::Skipped, decision.to_string()),
        _ if view.fails(it) => (Outcome::NonSuccess(NonSuccessKind::Failure), it.reason.clone()),
        _ => (Outcome::Passed, it.reason.clone()),
    };
    let head = format!("{}, {}: {}", wording::label(it), it.status, it.reason);
    Case {
        class: it.verdict.to_string(),
        name: format!("{} ({})", listed(it.sides().map(|side| &side.id)), it.fingerprint),
        outcome,
        message,
        details: [head].into_iter().chain(it.sides().map(quote)).chain(wording::notes(it)).join("\n"),
    }
}

fn unread(part: &Skipped) -> Case {
    Case {
        class: "not-read".to_owned(),
        name: part.location.clone(),
        outcome: Outcome::NonSuccess(NonSuccessKind::Error),
        message: format!("Not read: {}", part.reason),
        details: wording::omission(part),
    }
}

fn unjudged(pair: &Unjudged) -> Case {
    Case {
        class: "not-judged".to_owned(),
        name: listed(pair.sides().map(|side| format!("{}#{}", side.source, side.id))),
        outcome: Outcome::NonSuccess(NonSuccessKind::Error),
        message: pair.reason.clone(),
        details: pair.sides().map(quote).join("\n"),
    }
}

fn resolved(record: &Record) -> Case {
    Case {
        class: record.verdict.to_string(),
        name: format!("{} ({})", listed(record.quotes().map(|quote| &quote.id)), record.fingerprint),
        outcome: Outcome::Passed,
        message: "resolved".to_owned(),
        details: wording::resolution(record),
    }
}

/// The text is sanitised here, because quick-junit drops control characters silently and keeps U+FFFF.
impl From<Case> for TestCase {
    fn from(case: Case) -> Self {
        let (message, details) = (attribute(&case.message), safe_text(&case.details));
        let mut test = Self::new(attribute(&case.name), TestCaseStatus::success());
        test.set_classname(format!("reqclash.{}", case.class)).set_time(Duration::ZERO);
        match case.outcome {
            Outcome::Passed => {
                test.set_system_out(format!("{message}\n{details}"));
            }
            Outcome::Skipped => {
                test.status = TestCaseStatus::skipped();
                test.set_system_out(details).status.set_message(message);
            }
            Outcome::NonSuccess(kind) => {
                test.status = TestCaseStatus::non_success(kind);
                test.status.set_type(case.class).set_message(message).set_description(details);
            }
        }
        test
    }
}

fn quote(side: &Side) -> String {
    format!("{} ({}): {}", wording::place(side), side.id, side.text)
}

fn attribute(text: &str) -> String {
    safe_text(&safe_line(text))
}
