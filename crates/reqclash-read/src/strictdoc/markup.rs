//! A field's reStructuredText or Markdown to plain text, with a line for each paragraph and list item.

pub(super) fn plain(markup: &str) -> String {
    let mut text = String::new();
    let mut starts_line = true;
    for line in markup.lines().map(str::trim) {
        if line.is_empty() || line.starts_with("[ANCHOR:") {
            starts_line = true;
            continue;
        }
        let item = list_item(line);
        if !text.is_empty() {
            text.push(if starts_line || item.is_some() { '\n' } else { ' ' });
        }
        text.push_str(item.as_deref().unwrap_or(line));
        starts_line = false;
    }
    without_links(&text).replace("``", "").replace("**", "")
}

/// The line with its bullet as a dash, if it is an item of a list.
fn list_item(line: &str) -> Option<String> {
    let (marker, rest) = line.split_once(' ')?;
    let is_counter = |counter: &str| match counter.as_bytes() {
        [letter] if letter.is_ascii_lowercase() => true,
        digits => (1..=2).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit),
    };
    match marker {
        "-" | "*" | "+" | "#." => Some(format!("- {}", rest.trim_start())),
        _ => is_counter(marker.trim_start_matches('(').strip_suffix(['.', ')'])?).then(|| line.to_owned()),
    }
}

/// `[LINK: K-1]` becomes `K-1`.
fn without_links(text: &str) -> String {
    let mut parts = text.split("[LINK: ");
    let before = parts.next().unwrap_or_default().to_owned();
    parts.fold(before, |text, link| text + &link.replacen(']', "", 1))
}
