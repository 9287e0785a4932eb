//! Recognises the files that are no specification: licences, lock files and reqclash's own output.

use std::path::Path;

use crate::formats::delimited;
use crate::syntax::archive::Archive;
use crate::table::Row;
use crate::text::decode;

const LICENCE_NAMES: &[&str] =
    &["license", "licence", "licenses", "copying", "copyright", "notice", "unlicense"];

/// What reqclash's own reports and files of decisions open with.
const OWN_OUTPUT_PREFIXES: &[&str] = &[
    "Finding,Fingerprint,",
    "<!-- reqclash",
    "<!doctype html><!-- reqclash",
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?><!-- reqclash",
    "# reqclash",
];

/// How much of the start and of the end of a file is searched. A report's header and summary fit in it.
const SEARCHED_BYTES: usize = 4096;

/// Why a file's name alone rules it out.
pub(crate) fn by_name(path: &Path) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    // "LICENSE-MIT" is a licence, and "license-server.md" may well be a specification.
    let is_upper_case = path.file_stem()?.to_str().is_some_and(|stem| !stem.contains(char::is_lowercase));
    let first_word = stem.split(['-', '_']).next().unwrap_or_default();
    let in_licences = path.parent().and_then(Path::file_name).is_some_and(|folder| folder == "LICENSES");
    if name.starts_with("~$") || name.starts_with(".~lock.") {
        Some("a lock file of an office program")
    } else if LICENCE_NAMES.contains(&stem)
        || (is_upper_case && LICENCE_NAMES.contains(&first_word))
        || in_licences
    {
        Some("a licence")
    } else if path.with_file_name("journal.jsonl").exists() && path.with_file_name("emissions.csv").exists() {
        Some("part of a study by reqclash")
    } else {
        None
    }
}

/// Whether reqclash wrote this. Read back, a report would repeat the requirements that it quotes.
pub(crate) fn is_own_output(bytes: &[u8]) -> bool {
    if bytes.starts_with(b"PK") {
        let properties = Archive::open(bytes, "zip").and_then(|mut zip| zip.member("docProps/core.xml"));
        return properties
            .ok()
            .flatten()
            .is_some_and(|xml| String::from_utf8_lossy(&xml).contains(">reqclash<"));
    }
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(SEARCHED_BYTES)]);
    let tail = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(SEARCHED_BYTES)..]);
    let head = head.trim_start_matches('\u{feff}');
    let is_json = head.starts_with("{\n  \"schema\": ")
        && (tail.contains("\"g_per_kwh\"") || head.contains("\"clauses\": ["));
    // A quiet report has only its findings.
    let is_quiet = tail.contains("  --> ") && tail.contains("), decided by ");
    let is_text = is_quiet
        || tail.contains(" possible pairs; ")
        || (head.starts_with("  --> ") && tail.contains("; skipped "));
    let is_sarif = head.starts_with("{\n  \"$schema\": ")
        && head.contains("sarif")
        && String::from_utf8_lossy(bytes).contains("\"name\": \"reqclash\"");
    is_json
        || is_text
        || is_sarif
        || OWN_OUTPUT_PREFIXES.iter().any(|opening| head.starts_with(opening))
        || is_resaved_csv(&bytes[..bytes.len().min(SEARCHED_BYTES)])
}

/// Whether this is a sheet of findings that was saved again with another delimiter, quotes or encoding.
fn is_resaved_csv(head: &[u8]) -> bool {
    let Ok(text) = decode::text(head) else { return false };
    text.lines()
        .any(|line| delimited::with_header(line, Row::is_findings_header).is_ok_and(|rows| !rows.is_empty()))
}
