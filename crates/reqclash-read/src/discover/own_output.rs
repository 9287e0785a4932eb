//! Recognises what reqclash wrote. Read back, a report would repeat the requirements that it quotes.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::delimited;
use crate::syntax::archive::Archive;
use crate::table::Row;
use crate::text::decode;

/// The last line of every file that reqclash writes as plain text.
pub const TEXT_MARKER: &str = "-- written by reqclash --";

/// What the reports in other formats, and the files of decisions, open with.
const OPENINGS: &[&str] = &[
    "<!-- reqclash report -->",
    "<!doctype html><!-- reqclash report -->",
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?><!-- reqclash report -->",
    "# reqclash decisions. ",
];

/// Text that was saved from standard output has no marker, but it has one of these lines of a summary.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let lines = [
        r"Examined \d+ of \d+ possible pairs; \d+ went to .*",
        r"(Incomplete: .*\. )?(No (new |open )*finding|(\d+ (new )?(conflict|mismatch|duplicate)\w*,? ?)+) (so far )?(in|between) \d+ requirements?( of theirs .*| since .*|: .*)?\.",
        r"Read \d+ requirements?; skipped \d+ other items?\.",
    ];
    Regex::new(&format!(r"(?mR)^({})$", lines.join("|"))).expect("the pattern is valid")
});

/// How much of the start and of the end of a file is searched. A report's header and summary fit in it.
const SEARCHED_BYTES: usize = 4096;

pub(super) fn is_own_output(bytes: &[u8]) -> bool {
    if bytes.starts_with(b"PK") {
        let properties = Archive::open(bytes, "zip").and_then(|mut zip| zip.member("docProps/core.xml"));
        return properties
            .ok()
            .flatten()
            .is_some_and(|xml| String::from_utf8_lossy(&xml).contains(">reqclash<"));
    }
    let start = &bytes[..bytes.len().min(SEARCHED_BYTES)];
    let tail = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(SEARCHED_BYTES)..]);
    let head = String::from_utf8_lossy(start);
    let head = head.trim_start_matches('\u{feff}');
    let is_json = head.starts_with("{\n  \"schema\": ")
        && (tail.contains("\"g_per_kwh\"") || String::from_utf8_lossy(bytes).contains("\"clauses\": ["));
    let is_sarif = head.starts_with("{\n  \"$schema\": ")
        && head.contains("sarif")
        && String::from_utf8_lossy(bytes).contains("\"name\": \"reqclash\"");
    is_json
        || is_sarif
        || tail.lines().next_back() == Some(TEXT_MARKER)
        || SUMMARY.is_match(&tail)
        || OPENINGS.iter().any(|opening| head.starts_with(opening))
        || is_sheet_of_findings(start)
}

/// Whether this is the CSV report, even if it was saved again with another delimiter, quotes or encoding.
fn is_sheet_of_findings(start: &[u8]) -> bool {
    let Ok(text) = decode::text(start) else { return false };
    text.lines()
        .any(|line| delimited::with_header(line, Row::is_findings_header).is_ok_and(|rows| !rows.is_empty()))
}
