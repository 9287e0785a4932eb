//! The paragraphs, lists and directives of a field that holds Markdown or reStructuredText.

/// Directives whose content is no part of a requirement, by the reason for leaving them out.
#[rustfmt::skip]
const ASIDES: &[(&str, &[&str])] = &[
    ("remark", &["note", "hint", "tip", "seealso", "todo", "versionadded", "versionchanged", "deprecated"]),
    ("picture", &["image", "figure", "uml", "plantuml", "needuml", "needarch", "mermaid", "graphviz", "drawio-image"]),
    ("code", &["code", "code-block", "sourcecode", "literalinclude", "raw", "doctest", "testcode"]),
    ("table of contents", &["toctree", "contents", "index"]),
];

/// Why the content of a directive of this name is left out, if it is.
pub(crate) fn aside(directive: &str) -> Option<&'static str> {
    ASIDES.iter().find(|(_, names)| names.contains(&directive)).map(|&(why, _)| why)
}

/// The name and the argument in `.. note:: Words`.
pub(crate) fn directive(line: &str) -> Option<(&str, &str)> {
    let (name, argument) = line.trim_start().strip_prefix(".. ")?.split_once("::")?;
    (!name.trim().contains(' ')).then(|| (name.trim(), argument.trim()))
}

/// The name and the value in `:id: K-1`. A role such as ``:term:`kiln` `` is none.
pub(crate) fn option(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().strip_prefix(':')?.split_once(':')?;
    (!name.is_empty() && (value.is_empty() || value.starts_with(' '))).then(|| (name, value.trim()))
}

pub(crate) fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 8 } else { 1 }).sum()
}

/// The text with a line for each paragraph and list item. Notes, diagrams and code become comments, which are
/// listed and removed with the other [inline](super::inline) marks.
pub(crate) fn unwrapped(text: &str) -> String {
    let mut plain = String::new();
    let mut continues = false;
    let mut lines = text.lines().peekable();
    while let Some(raw) = lines.next() {
        let line = raw.trim();
        let hidden: Option<Vec<_>> = match directive(line) {
            _ if let Some(fence) = ["```", ":::"].into_iter().find(|it| line.starts_with(it)) => {
                Some(lines.by_ref().take_while(|it| !it.trim().starts_with(fence)).collect())
            }
            Some((name, _)) if aside(name).is_none() => {
                while lines.next_if(|next| option(next).is_some()).is_some() {}
                continue;
            }
            _ if line == ".." || line.starts_with(".. ") => {
                let is_inside = |next: &&str| next.trim().is_empty() || indent(next) > indent(raw);
                Some([line].into_iter().chain(std::iter::from_fn(|| lines.next_if(is_inside))).collect())
            }
            _ => None,
        };
        if let Some(hidden) = &hidden {
            plain += &format!("\n<!--{}-->", hidden.join(" ").replace("-->", "→"));
        } else if !line.is_empty() {
            let item = list_item(line);
            let opens_block = item.is_some() || line.starts_with(['|', '#', '>']);
            plain.push(if continues && !opens_block { ' ' } else { '\n' });
            plain.push_str(item.as_deref().unwrap_or(line));
        }
        continues = !line.is_empty() && hidden.is_none();
    }
    plain.trim().to_owned()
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
