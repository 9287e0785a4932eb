//! The text of an item that is written in Markdown or reStructuredText, as it would be shown.

/// Without the marks of bold and literal text, and with wrapped lines joined.
pub(crate) fn plain(text: &str) -> String {
    let mut plain = String::new();
    let mut continues = false;
    for line in text.lines().map(str::trim) {
        if !line.is_empty() {
            plain.push(if continues && !opens_block(line) { ' ' } else { '\n' });
            plain.push_str(line);
        }
        continues = !line.is_empty();
    }
    ["**", "``"].into_iter().fold(plain.trim().to_owned(), |text, mark| without_pairs(&text, mark))
}

fn opens_block(line: &str) -> bool {
    let label = line.split_whitespace().next().unwrap_or_default();
    let is_counter = label.strip_suffix(['.', ')']).is_some_and(|count| count.len() <= 2 && label != line);
    is_counter || matches!(label, "-" | "*" | "+" | "•") || line.starts_with(['|', '#', '>'])
}

/// A mark without a partner, as in `2**8`, is part of the text.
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
