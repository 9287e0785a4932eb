//! JUnit XML, which nearly every CI server shows. Each finding is a test case.

use std::io::{self, Write};

use itertools::Itertools;
use maud::{Markup, html};
use reqclash::{Finding, Record, Side, Unjudged};

use super::marking::legible;
use super::{View, provenance, summary, wording};
use crate::terminal::plain;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Outcome {
    Passed,
    Failed,
    Skipped,
    Error,
}

struct Case {
    class: String,
    /// The same in every run, since servers follow a case by it.
    name: String,
    outcome: Outcome,
    message: String,
    details: String,
}

pub(super) fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    let report = view.report;
    let cases = [check(view)]
        .into_iter()
        .chain(report.findings.iter().map(|it| finding(view, it)))
        .chain(report.not_judged.iter().map(unjudged))
        .chain(report.resolved.iter().map(resolved))
        .collect_vec();
    let [failures, errors, skipped] = [Outcome::Failed, Outcome::Error, Outcome::Skipped]
        .map(|outcome| cases.iter().filter(|case| case.outcome == outcome).count());
    let seconds = format!("{:.3}", report.footprint.total.seconds);
    let suites = html! {
        testsuites name="reqclash" tests=(cases.len()) failures=(failures) errors=(errors) time=(seconds) {
            testsuite name="reqclash" tests=(cases.len()) failures=(failures) errors=(errors) skipped=(skipped)
                time=(seconds)
            {
                properties {
                    @for (label, value) in provenance::facts(view) {
                        "\n" property name=(label) value=(attribute(&value)) {}
                    }
                }
                @for case in &cases { "\n" (case.element()) }
            }
        }
    };
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?><!-- reqclash report -->\n{}",
        suites.into_string()
    )
}

/// Some servers take a report with no case for a broken build.
fn check(view: &View<'_>) -> Case {
    Case {
        class: "check".to_owned(),
        name: "The check ran to its end".to_owned(),
        outcome: if view.report.stopped.is_some() { Outcome::Error } else { Outcome::Passed },
        message: summary::headline(view.report),
        details: summary::details(view.report).join("\n"),
    }
}

fn finding(view: &View<'_>, it: &Finding) -> Case {
    let (outcome, message) = match &it.decision {
        Some(decision) if !it.is_open() => (Outcome::Skipped, decision.to_string()),
        _ if view.fails(it) => (Outcome::Failed, it.reason.clone()),
        _ => (Outcome::Passed, it.reason.clone()),
    };
    let head = format!("{}, {}: {}", wording::label(it), it.status, it.reason);
    Case {
        class: it.verdict.to_string(),
        name: format!("{} and {} ({})", it.a.id, it.b.id, it.fingerprint),
        outcome,
        message,
        details: [head, quote(&it.a), quote(&it.b)].into_iter().chain(wording::notes(it)).join("\n"),
    }
}

fn unjudged(Unjudged { reason, a, b, .. }: &Unjudged) -> Case {
    Case {
        class: "not-judged".to_owned(),
        name: format!("{}#{} and {}#{}", a.source, a.id, b.source, b.id),
        outcome: Outcome::Error,
        message: reason.clone(),
        details: [quote(a), quote(b)].join("\n"),
    }
}

fn resolved(record: &Record) -> Case {
    Case {
        class: record.verdict.to_string(),
        name: format!("{} and {} ({})", record.a.id, record.b.id, record.fingerprint),
        outcome: Outcome::Passed,
        message: "resolved".to_owned(),
        details: wording::resolution(record),
    }
}

impl Case {
    fn element(&self) -> Markup {
        let (message, details) = (attribute(&self.message), legible(&self.details));
        html! {
            testcase classname={ "reqclash." (self.class) } name=(attribute(&self.name)) time="0" {
                @match self.outcome {
                    Outcome::Passed => { system-out { (message) "\n" (details) } }
                    Outcome::Failed => { failure type=(self.class) message=(message) { (details) } }
                    Outcome::Error => { error type=(self.class) message=(message) { (details) } }
                    Outcome::Skipped => { skipped message=(message) {} system-out { (details) } }
                }
            }
        }
    }
}

fn quote(side: &Side) -> String {
    format!("{} ({}): {}", side.location, side.id, side.text)
}

fn attribute(text: &str) -> String {
    legible(&plain(text))
}
