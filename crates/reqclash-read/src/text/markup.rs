//! Plain text for lightweight markup: Markdown or reStructuredText in a field, and HTML entities.

use pulldown_cmark::{Event, Parser};

/// The text with a line for each paragraph and list item, and without the marks of bold and literal text.
pub(crate) fn plain(text: &str) -> String {
    let mut plain = String::new();
    let mut continues = false;
    for line in text.lines().map(str::trim) {
        if !line.is_empty() {
            let item = list_item(line);
            let opens_block = item.is_some() || line.starts_with(['|', '#', '>']);
            plain.push(if continues && !opens_block { ' ' } else { '\n' });
            plain.push_str(item.as_deref().unwrap_or(line));
        }
        continues = !line.is_empty();
    }
    ["**", "``"].into_iter().fold(plain.trim().to_owned(), |text, mark| without_pairs(&text, mark))
}

/// The line with any bullet as a dash, if it is an item of a list.
fn list_item(line: &str) -> Option<String> {
    let (marker, rest) = line.split_once(' ')?;
    let is_counter = |counter: &str| match counter.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => true,
        digits => {
            (1..=2).contains(&digits.len())
                && digits.iter().all(|it| it.is_ascii_digit() || b"ivx".contains(it))
        }
    };
    match marker {
        "-" | "*" | "+" | "•" | "#." => Some(format!("- {}", rest.trim_start())),
        _ => is_counter(marker.trim_start_matches('(').strip_suffix(['.', ')'])?).then(|| line.to_owned()),
    }
}

/// Removes each pair of `mark`. An unpaired one, as in `2**8`, is part of the text.
fn without_pairs(text: &str, mark: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(mark) {
        plain.push_str(before);
        rest = match after.split_once(mark).filter(|_| !before.ends_with(char::is_alphanumeric)) {
            Some((inside, after)) => {
                plain.push_str(inside);
                after
            }
            None => {
                plain.push_str(mark);
                after
            }
        };
    }
    plain + rest
}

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
