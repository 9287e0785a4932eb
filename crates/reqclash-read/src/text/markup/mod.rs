//! Plain text for lightweight markup: Markdown, reStructuredText, HTML or Jira's in a field, and HTML entities.

mod field;
mod inline;

pub(crate) use field::{aside, directive, indent, option, unwrapped};
pub(crate) use inline::{Dialect, inline};
use pulldown_cmark::{Event, Parser};

/// How many bytes are searched for the end of an entity. HTML's longest name fits.
const LONGEST_ENTITY: usize = 34;

/// The `&…;` that opens `text`, whether or not it means anything.
pub(crate) fn leading_entity(text: &str) -> Option<&str> {
    let end = text.strip_prefix('&')?.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')?;
    let is_name = text[1..=end].bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#');
    is_name.then(|| &text[..end + 2])
}

/// The characters that an HTML entity stands for, if it is known. The Markdown parser has the whole table.
pub(crate) fn decode_entity(entity: &str) -> Option<String> {
    match Parser::new(entity).nth(1)? {
        Event::Text(text) if *text != *entity => Some(text.into_string()),
        _ => None,
    }
}
