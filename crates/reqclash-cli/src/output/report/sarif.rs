//! SARIF 2.1.0, for code scanning and editors.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Component, Path, Prefix};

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
/// The only fingerprint that GitHub reads.
const GITHUB_FINGERPRINT: &str = "primaryLocationLineHash";
const HELP: &str = "Reword one of the requirements. If the finding is false or may stay, record that with \
    `reqclash decide` or `reqclash review`, and commit the decisions.";
/// The characters that must be percent-encoded in a segment of a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn write(out: &mut dyn Write, view: &ReportView<'_>) -> io::Result<()> {
    let report = view.report;
    let rules = [Verdict::Conflict, Verdict::Mismatch, Verdict::Duplicate].map(|verdict| {
        let (level, description) = rule(verdict);
        json!({
            "id": verdict,
            "shortDescription": {"text": description},
            "fullDescription": {"text": description},
            "help": {"text": HELP},
            "defaultConfiguration": {"level": level},
        })
    });
    let artifacts = report
        .inputs
        .iter()
        .map(|it| json!({"location": artifact(&it.source), "hashes": {"sha-256": it.sha256}}));
    // GitHub opens an alert for every result, even a suppressed or an absent one.
    let shown = report.findings.iter().filter(|it| view.shows_dismissed || it.is_open());
    let resolved = report.resolved.iter().filter(|_| view.shows_dismissed);
    let results = shown.map(result).chain(resolved.map(|it| resolved_result(report, it)));
    let facts = view.facts_and_lists().map(|(label, value)| format!("{label}: {value}"));
    let run = json!({
        "tool": {"driver": {"name": "reqclash", "version": report.version, "rules": rules}},
        "invocations": [{
            // GitHub discards an unsuccessful run. That must not follow from a few pairs without a verdict, but it keeps
            // the alerts of an unread file from being closed.
            "executionSuccessful": report.stopped.is_none() && report.unread.is_empty(),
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
    // A draft is in no file, and GitHub refuses a result without one.
    let (first, others) = split_first(it.sides().sorted_by_key(|side| side.source.is_empty()));
    let (mut message, mut related) = (escape(&it.reason), Vec::new());
    if first.line.is_none() || first.party.is_some() {
        let places = it.sides().map(|side| format!("{} is at {}", side.id, wording::place(side)));
        message += &format!(" {}.", escape(&wording::listed(places)));
    }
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
        "partialFingerprints": fingerprints(&it.fingerprint),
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
            "physicalLocation": physical_location(input.map_or(&quote.source, |it| &it.source), None),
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
        "partialFingerprints": fingerprints(&record.fingerprint),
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
    if !side.source.is_empty() {
        location["physicalLocation"] = physical_location(&side.source, side.line);
    }
    location
}

/// GitHub requires a line, even in a file that has none.
fn physical_location(source: &str, line: Option<u64>) -> Value {
    json!({"artifactLocation": artifact(source), "region": {"startLine": line.unwrap_or(1)}})
}

fn fingerprints(fingerprint: &str) -> Value {
    json!({FINGERPRINT: fingerprint, GITHUB_FINGERPRINT: format!("{fingerprint}:1")})
}

/// The URI is relative if the file is under the working folder.
fn artifact(source: &str) -> Value {
    let path = Path::new(source);
    let path = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    let encoded = |name: &OsStr| percent_encode(name.as_encoded_bytes(), RESERVED).to_string();
    let segment = |part| match part {
        Component::RootDir | Component::CurDir => None,
        Component::Prefix(prefix) => Some(match prefix.kind() {
            Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
            Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => {
                format!("/{}/{}", encoded(server), encoded(share))
            }
            _ => encoded(prefix.as_os_str()),
        }),
        name => Some(encoded(name.as_os_str())),
    };
    let scheme = if path.has_root() { "file:///" } else { "" };
    json!({"uri": format!("{scheme}{}", path.components().filter_map(segment).join("/"))})
}

/// Escapes text for a message, in which braces would be a placeholder (3.11.5) and brackets a link (3.11.6).
fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}
