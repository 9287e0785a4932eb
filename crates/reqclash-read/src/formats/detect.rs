//! Tells which reader a file needs, so that a format without one is rejected rather than misread.

use std::path::Path;

use crate::Problem;
use crate::syntax::archive::Archive;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Delimited,
    Workbook,
    ReqIf,
    Docx,
    Pdf,
    Markdown,
    PlainText,
    Rst,
    AsciiDoc,
    Gherkin,
    Trlc,
    StrictDoc,
    Doorstop,
    Json,
}

const EXTENSIONS: &[(Format, &[&str])] = &[
    (Format::Delimited, &["csv", "tsv", "tab"]),
    (Format::Workbook, &["xlsx", "xlsm", "xlsb", "xls", "ods"]),
    (Format::ReqIf, &["reqif", "reqifz"]),
    (Format::Docx, &["docx", "docm"]),
    (Format::Pdf, &["pdf"]),
    (Format::Markdown, &["md", "markdown"]),
    (Format::PlainText, &["txt", "text"]),
    (Format::Rst, &["rst", "rest"]),
    (Format::AsciiDoc, &["adoc", "asciidoc"]),
    (Format::Gherkin, &["feature"]),
    (Format::Trlc, &["trlc"]),
    (Format::StrictDoc, &["sdoc"]),
    (Format::Doorstop, &["yml", "yaml"]),
    (Format::Json, &["json", "jsonl", "ndjson"]),
];

/// Formats that may hold a specification but cannot be read: the name, the remedy and the extensions.
const UNSUPPORTED: &[(&str, &str, &[&str])] = &[
    (LEGACY_WORD, "save as .docx", &["doc"]),
    ("an RTF document", "save as .docx", &["rtf"]),
    ("an OpenDocument text", "save as .docx", &["odt"]),
    ("a web page", "save as .docx, or export the requirements as CSV", &["html", "htm"]),
];
/// Markup that is not understood, by name and extensions. A named file is read as plain text, with a warning.
const OTHER_MARKUP: &[(&str, &[&str])] = &[
    ("LaTeX", &["tex", "latex", "ltx"]),
    ("Typst", &["typ"]),
    ("Org", &["org"]),
    ("Textile", &["textile"]),
    ("wiki markup", &["wiki", "mediawiki", "creole"]),
    ("MDX", &["mdx"]),
    ("SysML", &["sysml"]),
    ("Robot Framework", &["robot"]),
    ("TOML", &["toml"]),
    ("XML", &["xml", "dita", "dbk"]),
];
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";
const LEGACY_WORD: &str = "a legacy Word document";

/// The first bytes of Office's older formats, and of a newer file that has a password.
pub(crate) const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";
/// How much of the start of a file is searched for signs of its format.
const SNIFFED_BYTES: usize = 2048;

impl Format {
    /// The contents overrule the name, since exports are often misnamed, and standard input has none.
    pub(crate) fn of(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        let named = Self::by_name(path);
        if bytes.is_empty() {
            return Err(Problem::Empty);
        }
        if bytes.starts_with(LFS_POINTER) {
            return Err(Problem::LfsPointer);
        }
        if bytes.starts_with(b"%PDF-") {
            return Ok(Self::Pdf);
        }
        if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
            return Self::of_compound(bytes);
        }
        if let Some(format) = Self::of_archive(bytes) {
            return Ok(format);
        }
        let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(SNIFFED_BYTES)]).to_lowercase();
        let opening = opening.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let opens_with = |marks: &[&str]| marks.iter().any(|mark| opening.starts_with(mark));
        match named {
            _ if opens_with(&["{\\rtf"]) => Err(unsupported("rtf")),
            Ok(Some(Self::Markdown)) => Ok(Self::Markdown),
            _ if opens_with(&["<!doctype html", "<html"]) => Err(unsupported("html")),
            Ok(Some(Self::ReqIf)) => Ok(Self::ReqIf),
            _ if opening.starts_with('<') && opening.contains("req-if") => Ok(Self::ReqIf),
            _ if opens_with(&["<?xml"]) => Err(Problem::Unsupported {
                format: "XML but not ReqIF",
                remedy: "export the requirements as ReqIF, XLSX or CSV",
            }),
            Ok(None) => Ok(Self::of_text(opening)),
            named => Ok(named?.unwrap_or(Self::PlainText)),
        }
    }

    /// The format that the extension names, if any. It is an error if that format cannot be read.
    pub(crate) fn by_name(path: &Path) -> Result<Option<Self>, Problem> {
        let extension = extension(path);
        if UNSUPPORTED.iter().any(|(_, _, known)| known.contains(&extension.as_str())) {
            return Err(unsupported(&extension));
        }
        Ok(EXTENSIONS
            .iter()
            .find(|(_, known)| known.contains(&extension.as_str()))
            .map(|&(format, _)| format))
    }

    /// Whether the extension is that of a text in a format that is not read, such as a web page or LaTeX.
    pub(crate) fn is_unsupported_text(path: &Path) -> bool {
        ["html", "htm"].contains(&extension(path).as_str()) || other_markup(path, "").is_some()
    }

    fn of_archive(bytes: &[u8]) -> Option<Self> {
        let mut names =
            Archive::open(bytes.starts_with(b"PK").then_some(bytes)?, "zip").ok()?.names().into_iter();
        names
            .find_map(|name| match name.to_lowercase() {
                name if name.starts_with("word/") => Some(Self::Docx),
                name if name.starts_with("xl/") => Some(Self::Workbook),
                name if name.ends_with(".reqif") || name.ends_with(".reqifz") => Some(Self::ReqIf),
                _ => None,
            })
            .or_else(|| {
                contains_bytes(&bytes[..bytes.len().min(SNIFFED_BYTES)], b"opendocument.spreadsheet")
                    .then_some(Self::Workbook)
            })
    }

    fn of_compound(bytes: &[u8]) -> Result<Self, Problem> {
        let has_stream = |name: &str| {
            contains_bytes(bytes, &name.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        };
        if has_stream("EncryptedPackage") {
            Err(Problem::Protected)
        } else if has_stream("WordDocument") {
            Err(unsupported("doc"))
        } else {
            Ok(Self::Workbook)
        }
    }

    fn of_text(opening: &str) -> Self {
        let after = |bracket| opening.strip_prefix(bracket).map(str::trim_start);
        if opening.starts_with("[document]") {
            Self::StrictDoc
        } else if after('{').is_some_and(|rest| rest.starts_with('"'))
            || after('[').is_some_and(|rest| rest.starts_with(['{', '"']))
        {
            Self::Json
        } else if opening.lines().any(|line| line.starts_with("```") || line.starts_with("| ")) {
            Self::Markdown
        } else {
            Self::PlainText
        }
    }
}

/// The name of a markup that is not understood, if the file's extension or its `text` shows one.
pub(crate) fn other_markup(path: &Path, text: &str) -> Option<&'static str> {
    let extension = extension(path);
    let named = OTHER_MARKUP.iter().find(|(_, known)| known.contains(&extension.as_str()));
    named.map(|&(name, _)| name).or_else(|| text.contains("\\begin{document}").then_some("LaTeX"))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn unsupported(extension: &str) -> Problem {
    let (format, remedy, _) =
        UNSUPPORTED.iter().find(|(_, _, known)| known.contains(&extension)).unwrap_or(&UNSUPPORTED[0]);
    Problem::Unsupported { format, remedy }
}

fn contains_bytes(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}
