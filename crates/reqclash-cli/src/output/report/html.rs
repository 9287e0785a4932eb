//! One self-contained HTML page, with no scripts and no external resources.

use std::io::{self, Write};

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use reqclash::{Finding, Report, Side};

use super::ReportView;
use crate::output::text::marking::{marked_spans, runs, safe_text};
use crate::output::text::summary;
use crate::output::text::wording::{self, counted};

const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(super) fn write(out: &mut dyn Write, view: &ReportView<'_>) -> io::Result<()> {
    let report = view.report;
    let headline = summary::headline(report);
    let page = html! {
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "reqclash: " (headline) }
                style { (PreEscaped(include_str!("html.css"))) }
            }
            body {
                header {
                    p.brand { "reqclash" }
                    h1 { (headline) }
                    @if !report.unread.is_empty() {
                        ul.unread { @for line in summary::unread_parts(report) { li { (safe_text(&line)) } } }
                    }
                    @for line in summary::details(report) { p { (line) } }
                }
                main { (findings(report)) (unjudged(report)) (resolved(report)) (run_facts(view)) }
            }
        }
    };
    writeln!(out, "<!doctype html><!-- reqclash report -->\n{}", page.into_string())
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
        }
    }
}

fn side(side: &Side, spans: &[[usize; 2]]) -> Markup {
    html! {
        figure {
            figcaption { b { (safe_text(&side.id)) } " " span { (safe_text(&side.location)) } }
            blockquote dir="auto" {
                @for run in runs(&side.text, spans) {
                    @if run.is_clash { mark { (run.text) } } @else { (run.text) }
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
            ul.resolved { @for record in &report.resolved { li { (safe_text(&wording::resolution(record))) } } }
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
