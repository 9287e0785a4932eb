//! Decodes and parses XML within the depth limit. A DOCTYPE is rejected, so no entity is fetched or expanded.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;
use roxmltree::Document;

use crate::text::markup;
use crate::{Limit, Place, Problem, limit};

/// The text of an XML file, in the encoding that its byte order mark or declaration names.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let declared = match quick_xml::Reader::from_reader(bytes).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoding().and_then(|name| Encoding::for_label(name.ok()?.as_bytes()))
        }
        _ => None,
    };
    // A declaration that can be read as bytes is not in UTF-16, whatever it says.
    declared.map_or(UTF_8, Encoding::output_encoding).decode(bytes).0
}

/// `format` is what the user calls this kind of file.
pub(crate) fn parse<'a>(text: &'a str, format: &'static str) -> Result<Document<'a>, Problem> {
    check_depth(text)?;
    Document::parse(text).map_err(|error| match error {
        roxmltree::Error::DtdDetected => {
            Problem::damaged(format, "it has a DOCTYPE, whose entities are never expanded")
        }
        _ => {
            let place = Some(error.pos().row).filter(|&row| row > 1).map(|row| Place::Line(row.into()));
            Problem::Damaged { format, place, detail: error.to_string() }
        }
    })
}

/// The tree's parser recurses, so the depth is measured first by one that does not.
fn check_depth(text: &str) -> Result<(), Limit> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0_usize;
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if depth == limit::DEPTH => return Err(Limit::Depth),
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
}

/// The only named entities that XML defines.
const PREDEFINED: [&str; 5] = ["lt", "gt", "amp", "quot", "apos"];

/// Like [`decode`], but also repairs the ways in which exporters are known to break XML. Every line keeps
/// its number.
pub(crate) fn decode_repaired(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = repair_characters(decode(bytes));
    if let Some(start) = late_declaration(&text) {
        // Renaming it makes it an ordinary processing instruction, which is allowed anywhere.
        text.to_mut().insert(start + "<?".len(), '_');
    }
    text
}

/// Where an XML declaration starts that has a comment or a blank line before it.
fn late_declaration(text: &str) -> Option<usize> {
    let mut rest = text.trim_start();
    while let Some(comment) = rest.strip_prefix("<!--") {
        rest = comment.split_once("-->")?.1.trim_start();
    }
    Some(text.len() - rest.len()).filter(|&start| start > 0 && rest.starts_with("<?xml"))
}

/// Spells out HTML's entities, and blanks the control characters that pasting from Word brings in.
pub(crate) fn repair_characters(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut repaired = String::new();
    let mut copied = 0;
    for (start, byte) in text.bytes().enumerate() {
        let repair = match byte {
            b'&' => reference(&text[start..]),
            ..b' ' if is_forbidden(byte.into()) => Some((1, " ".to_owned())),
            _ => None,
        };
        if let Some((length, replacement)) = repair {
            repaired.push_str(&text[copied..start]);
            repaired.push_str(&replacement);
            copied = start + length;
        }
    }
    if copied == 0 { text } else { Cow::Owned(repaired + &text[copied..]) }
}

/// The length of the reference that opens `text` and what to put for it, unless XML allows it.
fn reference(text: &str) -> Option<(usize, String)> {
    let entity = markup::leading_entity(text)?;
    let name = entity.trim_matches(['&', ';']);
    let replacement = match name.strip_prefix('#') {
        Some(code) => {
            let (digits, radix) = code.strip_prefix('x').map_or((code, 10), |digits| (digits, 16));
            is_forbidden(u32::from_str_radix(digits, radix).ok()?).then(|| " ".to_owned())?
        }
        None if PREDEFINED.contains(&name) => return None,
        // What HTML spells `&LT;` must not become markup.
        None => markup::decode_entity(entity).filter(|it| !it.contains(['<', '&', '"', '\n']))?,
    };
    Some((entity.len(), replacement))
}

fn is_forbidden(code: u32) -> bool {
    code < 0x20 && !matches!(code, 0x09 | 0x0a | 0x0d)
}
