//! Mends the ways in which exporters are known to break XML, keeping every line where it was.

use std::borrow::Cow;

use crate::{entity, xml};

/// The only names that XML knows.
const PREDEFINED: [&str; 5] = ["lt", "gt", "amp", "quot", "apos"];

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = characters(xml::decode(bytes));
    if let Some(start) = late_declaration(&text) {
        // Under another name it is an instruction like any other, which may stand anywhere.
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
pub(super) fn characters(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut mended = String::new();
    let mut copied = 0;
    for (start, byte) in text.bytes().enumerate() {
        let fault = match byte {
            b'&' => reference(&text[start..]),
            ..b' ' if is_forbidden(byte.into()) => Some((1, " ".to_owned())),
            _ => None,
        };
        if let Some((length, replacement)) = fault {
            mended.push_str(&text[copied..start]);
            mended.push_str(&replacement);
            copied = start + length;
        }
    }
    if copied == 0 { text } else { Cow::Owned(mended + &text[copied..]) }
}

/// The length of the reference that opens `text` and what to put for it, unless XML allows it.
fn reference(text: &str) -> Option<(usize, String)> {
    let entity = entity::opening(text)?;
    let name = entity.trim_matches(['&', ';']);
    let replacement = match name.strip_prefix('#') {
        Some(code) => {
            let (digits, radix) = code.strip_prefix('x').map_or((code, 10), |digits| (digits, 16));
            is_forbidden(u32::from_str_radix(digits, radix).ok()?).then(|| " ".to_owned())?
        }
        None if PREDEFINED.contains(&name) => return None,
        // What HTML spells `&LT;` must not become markup.
        None => entity::meaning(entity).filter(|it| !it.contains(['<', '&', '"', '\n']))?,
    };
    Some((entity.len(), replacement))
}

fn is_forbidden(code: u32) -> bool {
    code < 0x20 && !matches!(code, 0x09 | 0x0a | 0x0d)
}
