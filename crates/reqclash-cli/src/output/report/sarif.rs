//! SARIF 2.1.0, for code scanning and editors.

use std::io::{self, Write};
use std::path::{Component, Path};

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use reqclash::{Finding, Quote, Record, Report, Side, Skipped, Status, Unjudged, Verdict};
use serde_json::{Value, json};

use super::{ReportView, split_first};
use crate::output::text::wording;
use crate::output::write_json;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const FINGERPRINT: &str = "reqclash/v1";
/// The characters that must be percent-encoded in a segment of a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn write(out: &mut dyn Write, view: &ReportView<'_>) -> io::Result<()> {
    let report = view.report;
    let rules = [Verdict::Conflict, Verdict::Mismatch, Verdict::Duplicate].map(|verdict| {
        let (level, description) = rule(verdict);
        json!({"id": verdict, "shortDescription": {"text": description}, "defaultConfiguration": {"level": level}})
    });
    let artifacts = report
        .inputs
        .iter()
        .map(|it| json!({"location": artifact(&it.source), "hashes": {"sha-256": it.sha256}}));
    let results = report
        .findings
        .iter()
        .map(result)
        .chain(report.resolved.iter().map(|it| resolved_result(report, it)));
    let facts = view.run_facts().into_iter().map(|(label, value)| format!("{label}: {value}"));
    let run = json!({
        "tool": {"driver": {"name": "reqclash", "version": report.version, "rules": rules}},
        "invocations": [{
            "executionSuccessful": report.is_complete(),
            "toolExecutionNotifications": report.unread.iter().map(unread).chain(report.not_judged.iter().map(notification)).collect_vec(),
        }],
        "artifacts": artifacts.collect_vec(),
        "results": results.collect_vec(),
        "properties": {"provenance": facts.collect_vec()},
    });
    write_json(out, &json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

/// A verdict's level and description.
fn rule(verdict: Verdict) -> (&'static str, &'static str) {
    match verdict {
        Verdict::Conflict => (
            "error",
            "In some situation the requirements apply together, and no system can satisfy them all.",
        ),
        Verdict::Mismatch => {
            ("warning", "One obligation is stated twice with a different scope, strength or limit.")
        }
        Verdict::Duplicate => ("note", "The same meaning is stated twice."),
    }
}

/// The first side is the result's location. The others are related locations, to which the message links.
fn result(it: &Finding) -> Value {
    let (first, others) = split_first(it.sides());
    let (mut message, mut related) = (escape(&it.reason), Vec::new());
    for (link, side) in (1..).zip(others) {
        let [first, id, text] = [&first.id, &side.id, &side.text].map(|text| escape(text));
        message += &format!(" Compare {first} with [{id}]({link}): {text}");
        let mut location = location(side);
        location["id"] = json!(link);
        related.push(location);
    }
    let suppression = it.decision.iter().filter(|_| !it.is_open()).map(
        |decision| json!({"kind": "external", "status": "accepted", "justification": decision.to_string()}),
    );
    json!({
        "ruleId": it.verdict,
        "level": rule(it.verdict).0,
        "message": {"text": message},
        "locations": [location(first)],
        "relatedLocations": related,
        "partialFingerprints": {FINGERPRINT: it.fingerprint},
        "baselineState": match it.status {
            Status::Known => "unchanged",
            Status::Reopened => "updated",
            _ => "new",
        },
        "suppressions": suppression.collect_vec(),
        "properties": {
            "finding": it.id,
            "kind": it.kind,
            "confidence": it.confidence,
            "status": it.status,
            "decision": it.decision,
        },
    })
}

fn resolved_result(report: &Report, record: &Record) -> Value {
    let (first, others) = split_first(record.quotes());
    let location = |quote: &Quote| {
        // A quote's source is relative to the folder of the decisions, and an input's to the working folder.
        let input = report.inputs.iter().find(|input| Path::new(&input.source).ends_with(&quote.source));
        json!({
            "physicalLocation": {"artifactLocation": artifact(input.map_or(&quote.source, |it| &it.source))},
            "logicalLocations": [{"name": quote.id}],
            "message": {"text": escape(&quote.text)},
        })
    };
    json!({
        "ruleId": record.verdict,
        "kind": "pass",
        "level": "none",
        "message": {"text": escape(&format!("Resolved: {}.", wording::resolution(record)))},
        "locations": [location(first)],
        "relatedLocations": others.map(location).collect_vec(),
        "partialFingerprints": {FINGERPRINT: record.fingerprint},
        "baselineState": "absent",
        "suppressions": [],
        "properties": {"status": "resolved", "decision": record.decision},
    })
}

fn unread(part: &Skipped) -> Value {
    json!({"level": "error", "message": {"text": escape(&format!("Not read: {}", wording::omission(part)))}})
}

fn notification(pair: &Unjudged) -> Value {
    json!({
        "level": "error",
        "message": {"text": escape(&format!("Not judged: {}", pair.reason))},
        "locations": pair.sides().map(location).collect_vec(),
    })
}

fn location(side: &Side) -> Value {
    let mut location = json!({
        "logicalLocations": [{"name": side.id, "fullyQualifiedName": side.location}],
        "message": {"text": escape(&side.text)},
    });
    // A draft is in no file.
    if side.source.is_empty() {
        return location;
    }
    location["physicalLocation"] = json!({"artifactLocation": artifact(&side.source)});
    if let Some(line) = side.line {
        location["physicalLocation"]["region"] = json!({"startLine": line});
    }
    location
}

/// The URI is relative if the file is under the working folder.
fn artifact(source: &str) -> Value {
    let path = Path::new(source);
    let path = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    let segment = |part| match part {
        Component::RootDir | Component::CurDir => None,
        Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().into_owned()),
        name => Some(percent_encode(name.as_os_str().as_encoded_bytes(), RESERVED).to_string()),
    };
    let scheme = if path.has_root() { "file:///" } else { "" };
    json!({"uri": format!("{scheme}{}", path.components().filter_map(segment).join("/"))})
}

/// Escapes text for a message, in which braces would be a placeholder (3.11.5) and brackets a link (3.11.6).
fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}
