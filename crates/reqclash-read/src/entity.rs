//! HTML's entities, such as `&le;`. The Markdown parser has the whole table.

use pulldown_cmark::{Event, Parser};

/// In bytes.
const LONGEST: usize = 34;

/// The `&…;` that opens `text`, whether or not it means anything.
pub(crate) fn opening(text: &str) -> Option<&str> {
    let end = text.strip_prefix('&')?.bytes().take(LONGEST).position(|byte| byte == b';')?;
    let is_name = text[1..=end].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#');
    is_name.then(|| &text[..end + 2])
}

/// The characters that an entity stands for, if it is known.
pub(crate) fn meaning(entity: &str) -> Option<String> {
    match Parser::new(entity).nth(1)? {
        Event::Text(text) if *text != *entity => Some(text.into_string()),
        _ => None,
    }
}
