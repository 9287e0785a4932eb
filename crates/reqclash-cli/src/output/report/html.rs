//! One self-contained HTML page, with no scripts and no external resources.

use std::io::{self, Write};
use std::time::SystemTime;

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use reqclash::{Finding, Input, Party, Record, Report, Side, Status};

use super::ReportView;
use crate::output::text::marking::{marked_spans, runs, safe_text};
use crate::output::text::summary;
use crate::output::text::wording::{self, counted, listed};

const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
/// A heading names this many files of a side at most.
const MAX_NAMED_FILES: usize = 3;

pub(super) fn write(out: &mut dyn Write, view: &ReportView<'_>) -> io::Result<()> {
    let report = view.report;
    let headline = summary::headline(report);
    let subject = safe_text(&subject(report));
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let page = html! {
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "reqclash: " (subject) ": " (headline) }
                style { (PreEscaped(include_str!("html.css"))) }
            }
            body {
                header {
                    p {
                        b { (subject) } " · checked by reqclash on "
                        time datetime=(now) { (now[..10]) " at " (now[11..16]) " UTC" }
                    }
                    h1.incomplete[!report.is_complete()] { (headline) }
                    @if !report.unread.is_empty() {
                        ul.unread { @for line in summary::unread_parts(report) { li { (safe_text(&line)) } } }
                    }
                    @for line in summary::details(report) { p { (line) } }
                }
                main {
                    (index(report)) (findings(report)) (unjudged(report)) (resolved(report)) (lists(report))
                    (run_facts(view))
                }
            }
        }
    };
    writeln!(out, "<!doctype html><!-- reqclash report -->\n{}", page.into_string())
}

/// "spec.csv", or "supplier.csv against customer.docx".
fn subject(report: &Report) -> String {
    let sides = report.inputs.iter().into_group_map_by(|it| it.party == Some(Party::Ours));
    let names = |inputs: &Vec<&Input>| match &inputs[..] {
        [first, ..] if inputs.len() > MAX_NAMED_FILES => {
            format!("{} and {} other files", first.source, inputs.len() - 1)
        }
        few => listed(few.iter().map(|it| &it.source)),
    };
    [false, true].iter().filter_map(|is_ours| sides.get(is_ours)).map(names).join(" against ")
}

fn index(report: &Report) -> Markup {
    html! {
        @if report.findings.len() > 1 {
            nav aria-label="Index of the findings" {
                table {
                    thead { tr { th { "Finding" } th { "Verdict" } th { "Requirements" } th { "Status" } } }
                    tbody {
                        @for it in &report.findings {
                            tr.(it.verdict).dismissed[!it.is_open()] {
                                td { a href={ "#" (it.id) } { (it.id) } }
                                td.verdict { (it.verdict) }
                                td { (safe_text(&listed(it.sides().map(|side| &side.id)))) }
                                td { (wording::decision_or_status(it)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn findings(report: &Report) -> Markup {
    let by_group = report.findings.iter().sorted_by_key(|finding| finding.group);
    let (open, dismissed): (Vec<_>, Vec<_>) = by_group.partition(|finding| finding.is_open());
    html! {
        @for (heading, findings) in [("Open", open), ("Dismissed", dismissed)] {
            @if !findings.is_empty() { h2 { (heading) } }
            @for group in findings.chunk_by(|a, b| a.group == b.group) {
                section.group[group.len() > 1] {
                    @if group.len() > 1 { p.shared { (group.len()) " findings share requirements" } }
                    @for it in group { (finding(it)) }
                }
            }
        }
    }
}

fn finding(it: &Finding) -> Markup {
    html! {
        article.(it.verdict).dismissed[!it.is_open()] id=(it.id) {
            h3 {
                a href={ "#" (it.id) } { (it.id) } " "
                span.verdict { (it.verdict) } " "
                span.kind { (it.kind) } " "
                span.standing { (wording::decision_or_status(it)) }
            }
            p.reason { (safe_text(&it.reason)) }
            div.pair { @for own in it.sides() { (side(own, marked_spans(it, own))) } }
            ul.notes { @for note in wording::notes(it) { li { (safe_text(&note)) } } }
            @if let Some(record) = it.lapsed.first().filter(|_| it.status == Status::Reopened) { (edits(record)) }
        }
    }
}

fn side(side: &Side, spans: &[[usize; 2]]) -> Markup {
    quotation(&side.id, &wording::place(side), &side.text, spans)
}

fn quotation(id: &str, caption: &str, text: &str, spans: &[[usize; 2]]) -> Markup {
    html! {
        figure {
            figcaption { b { (safe_text(id)) } " " span { (safe_text(caption)) } }
            blockquote dir="auto" {
                @for run in runs(text, spans) { @if run.is_clash { mark { (run.text) } } @else { (run.text) } }
            }
        }
    }
}

/// Each requirement as it was decided, beside what it is now.
fn edits(record: &Record) -> Markup {
    html! {
        @for (quote, edit) in record.quotes().zip(&record.edits) {
            div.pair.edit {
                @match &edit.now {
                    Some(now) if now.text == quote.text => (quotation(&now.id, "unchanged", &now.text, &[])),
                    Some(now) => {
                        (quotation(&quote.id, "was", &quote.text, &edit.removed))
                        (quotation(&now.id, "is now", &now.text, &now.spans))
                    }
                    None => (quotation(&quote.id, "deleted", &quote.text, &[])),
                }
            }
        }
    }
}

fn unjudged(report: &Report) -> Markup {
    let by_reason = report.not_judged.iter().sorted_by_key(|pair| &pair.reason).collect_vec();
    html! {
        @if !by_reason.is_empty() { h2 { "Not judged" } }
        @for pairs in by_reason.chunk_by(|a, b| a.reason == b.reason) {
            details {
                summary { (counted(pairs.len(), "pair")) ": " (safe_text(&pairs[0].reason)) }
                @for pair in pairs { div.pair { @for it in pair.sides() { (side(it, &[])) } } }
            }
        }
    }
}

fn resolved(report: &Report) -> Markup {
    html! {
        @if !report.resolved.is_empty() {
            h2 { "Resolved" }
            p { "The check no longer reports these. See that each new wording has really mended its finding." }
            @for record in &report.resolved {
                article.dismissed {
                    h3 {
                        span.verdict { (record.verdict) } " "
                        span.kind { (safe_text(&listed(record.quotes().map(|quote| &quote.id)))) } " "
                        span.standing { "resolved" }
                    }
                    (edits(record))
                    ul.notes { li { (safe_text(&format!("it was {}", record.decision))) } }
                }
            }
        }
    }
}

fn lists(report: &Report) -> Markup {
    html! {
        @for list in summary::lists(report) {
            h2 { (list.heading) }
            ul { @for line in &list.lines { li { (safe_text(line)) } } }
        }
    }
}

fn run_facts(view: &ReportView<'_>) -> Markup {
    let facts = view.run_facts();
    html! {
        h2 { "About this run" }
        dl {
            @for facts in facts.chunk_by(|a, b| a.0 == b.0) {
                dt { (facts[0].0) }
                @for (_, value) in facts { dd { (safe_text(value)) } }
            }
        }
    }
}
