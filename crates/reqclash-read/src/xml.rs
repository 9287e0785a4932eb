//! XML as a tree, within bounds. A document type is refused, so no entity is ever fetched or expanded.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;
use roxmltree::Document;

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
