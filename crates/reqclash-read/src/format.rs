//! Tells which reader a file needs, so that a format without one is refused rather than misread.

use std::path::Path;

use crate::Problem;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited,
    PlainText,
}

const DELIMITED: &[&str] = &["csv", "tsv", "tab"];

const UNSUPPORTED_EXTENSIONS: &[(&str, &[&str])] = &[
    ("Excel", &["xlsx", "xlsm", "xlsb", "xls"]),
    ("OpenDocument", &["ods", "odt"]),
    ("Word", &["docx", "doc", "rtf"]),
    ("PDF", &["pdf"]),
    ("ReqIF", &["reqif", "reqifz"]),
    ("StrictDoc", &["sdoc"]),
    ("YAML", &["yml", "yaml"]),
    ("JSON", &["json", "jsonl"]),
    ("XML", &["xml"]),
    ("HTML", &["html", "htm"]),
];

/// Formats that can pass for text under another name.
const UNSUPPORTED_SIGNATURES: &[(&str, &[u8])] =
    &[("PDF", b"%PDF-"), ("Word", b"{\\rtf"), ("XML", b"<?xml"), ("HTML", b"<!DOCTYPE html")];

impl Format {
    pub(crate) fn of(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension = extension.as_str();
        let by_name = UNSUPPORTED_EXTENSIONS.iter().find(|(_, known)| known.contains(&extension));
        let by_content = UNSUPPORTED_SIGNATURES.iter().find(|(_, signature)| bytes.starts_with(signature));
        match (by_name, by_content) {
            (Some(&(format, _)), _) | (_, Some(&(format, _))) => Err(Problem::Unsupported { format }),
            _ if DELIMITED.contains(&extension) => Ok(Self::Delimited),
            _ => Ok(Self::PlainText),
        }
    }
}
