//! MyST, the Markdown of Sphinx. Its directives look like code, and most hold ordinary text.

use std::sync::LazyLock;

use regex::Regex;

use crate::Place;
use crate::parsed::Parsed;
use crate::text::markup;
use crate::text::markup::Dialect;

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(`{3,}|:{3,}|~{3,})\s*(?:\{([\w:-]+)\}(.*))?").expect("the pattern is valid")
});
static ROLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{[a-z][\w:-]*\}`[^`]+`").expect("the pattern is valid"));

/// What becomes of the lines between two fences.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fenced {
    Code,
    Text,
    LeftOut(&'static str),
}

/// The text as plain Markdown with every line in its place, and what was left out of it.
pub(super) fn without_directives(text: &str) -> (String, Parsed) {
    let (mut plain, mut left_out) = (String::new(), Parsed::default());
    let mut open = Vec::<(&str, Fenced)>::new();
    let mut follows_opening = false;
    for (number, line) in (1..).zip(text.lines()) {
        let place = Place::Line(number);
        let fence = OPENING
            .captures(line)
            .map(|it| [1, 2, 3].map(|group| it.get(group).map_or("", |it| it.as_str())));
        let is_option = std::mem::take(&mut follows_opening) && markup::option(line).is_some();
        match (open.last().copied(), fence) {
            (Some((opening, inside)), Some([fence, ..]))
                if fence.starts_with(opening) && line.trim() == fence =>
            {
                open.pop();
                plain += if inside == Fenced::Code { line } else { "" };
            }
            (Some((_, Fenced::Code)), _) => plain += line,
            (Some((_, Fenced::LeftOut(_))), _) if line.trim().is_empty() => {}
            (Some((_, Fenced::LeftOut(why))), _) => left_out.skip(place, why, line),
            (_, Some([fence, "", _]))
                if !fence.starts_with(':') && !line.trim_start()[fence.len()..].contains('`') =>
            {
                open.push((fence, Fenced::Code));
                plain += line;
            }
            (_, Some([fence, name, argument])) if !name.is_empty() => {
                if name == "include" {
                    left_out.include(place, argument);
                }
                open.push((fence, markup::aside(name).map_or(Fenced::Text, Fenced::LeftOut)));
                follows_opening = true;
            }
            _ if line.starts_with("% ") && !line[2..].starts_with(char::is_lowercase) => {
                left_out.skip(place, "comment", line)
            }
            _ if is_option => follows_opening = true,
            _ => {
                plain += &ROLE.replace_all(line, |role: &regex::Captures| {
                    markup::inline(&role[0], Dialect::Lightweight).text
                })
            }
        }
        plain.push('\n');
    }
    (plain, left_out)
}
