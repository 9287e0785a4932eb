//! TRLC's `.trlc` files: records such as `Requirement Name { text = "…" }`, in sections.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::parsed::{Entry, Parsed};
use crate::table::{self, Exclusion, Role};
use crate::text::{markup, wording};
use crate::{Limit, Options, Place, Problem, limit};

/// A comment, a string, a name or a number, or any other sign.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|'''.*?'''|""".*?"""|"(?:[^"\\\n]|\\.)*"|[\w.]+|\S"#)
        .expect("the pattern is valid")
});

/// A token and its line.
type Token<'t> = (&'t str, u64);

pub(crate) fn read(text: &str, options: &Options) -> Result<Parsed, Problem> {
    let mut parsed = Parsed { renames_repeated_ids: true, ..Parsed::default() };
    let (mut tokens, mut line, mut counted) = (Vec::new(), 1, 0);
    for found in TOKEN.find_iter(text) {
        line += text[counted..found.start()].matches('\n').count() as u64;
        counted = found.start();
        match found.as_str() {
            comment if comment.starts_with("//") || comment.starts_with("/*") => {
                parsed.skip(Place::Line(line), "comment", comment)
            }
            token => tokens.push((token, line)),
        }
    }

    let (mut rest, mut sections) = (tokens.as_slice(), Vec::new());
    loop {
        rest = match rest {
            [] if sections.is_empty() => break,
            [("package" | "import", _), _, rest @ ..] => rest,
            [("section", _), ..] if sections.len() == limit::DEPTH => return Err(Limit::Depth.into()),
            [("section", line), (name, _), ("{", _), rest @ ..] => {
                parsed.skip(Place::Line(*line), "heading", &unquoted(name));
                sections.push(table::shortened(&unquoted(name)).to_owned());
                rest
            }
            [("}", _), rest @ ..] if sections.pop().is_some() => rest,
            [(kind, line), (name, _), ("{", _), rest @ ..]
                if let Some(end) = rest.iter().position(|it| it.0 == "}") =>
            {
                let fields = [vec![("type".to_owned(), (*kind).to_owned())], fields(&rest[..end])].concat();
                add(&mut parsed, Place::Line(*line), name, fields, sections.last(), options);
                &rest[end + 1..]
            }
            _ => {
                let place = Some(Place::Line(rest.first().map_or(line, |it| it.1)));
                return Err(Problem::Damaged {
                    format: "TRLC",
                    place,
                    detail: "a record or a section is not complete".to_owned(),
                });
            }
        };
    }
    parsed.order_skipped();
    Ok(parsed)
}

/// Each `name = value`. A list gives its name once for each element.
fn fields(tokens: &[Token]) -> Vec<(String, String)> {
    let starts = tokens.iter().skip(1).positions(|it| it.0 == "=").chain([tokens.len()]);
    let field = |(start, end): (usize, usize)| {
        let elements =
            tokens.get(start + 2..end).unwrap_or_default().split(|it| ["[", ",", "]"].contains(&it.0));
        let values =
            elements.filter(|it| !it.is_empty()).map(|it| it.iter().map(|it| unquoted(it.0)).collect());
        values.map(move |value| (tokens[start].0.to_owned(), value))
    };
    starts.tuple_windows().flat_map(field).collect()
}

fn unquoted(token: &str) -> String {
    let inside = |quote: &&str| token.strip_prefix(quote)?.strip_suffix(quote);
    ["'''", "\"\"\"", "\""].iter().find_map(inside).unwrap_or(token).trim().replace("\\\"", "\"")
}

fn add(
    parsed: &mut Parsed,
    place: Place,
    name: &str,
    mut fields: Vec<(String, String)>,
    section: Option<&String>,
    options: &Options,
) {
    let by_role = |role| fields.iter().position(|(name, _)| table::role(name) == Some(role));
    let chosen = options
        .text_columns
        .iter()
        .filter_map(|wanted| fields.iter().position(|it| table::same_name(&it.0, wanted)));
    let normative = || {
        fields.iter().position(|(name, value)| table::role(name).is_none() && wording::is_requirement(value))
    };
    let mut texts = chosen.collect_vec();
    if texts.is_empty() {
        texts.extend(by_role(Role::Text).or_else(normative));
    }
    let text = markup::unwrapped(&texts.iter().map(|&at| &fields[at].1).join("\n"));
    let title = by_role(Role::Title).map(|at| fields[at].1.clone());
    fields = fields
        .into_iter()
        .enumerate()
        .filter(|(at, _)| !texts.contains(at))
        .map(|(_, field)| field)
        .collect();
    // A reference may name a package before the record, and a version after it.
    let parents = fields.iter().filter(|(name, _)| table::role(name) == Some(Role::Parent));
    let parents = parents.filter_map(|(_, value)| value.split('@').next()?.rsplit('.').next()).join(", ");
    // An enumeration's value is written after its type, as in `Status.Deleted`.
    let values = fields
        .iter()
        .map(|(name, value)| (name.clone(), value.rsplit('.').next().unwrap_or(value).to_owned()));
    match Exclusion::of(&values.collect_vec(), &text) {
        Some(exclusion) => parsed.skip(place, exclusion.reason(), &format!("{name} {text}")),
        None if text.is_empty() => parsed.skip(place, "record without text", name),
        None => parsed.entries.push(Entry {
            id: Some(name.to_owned()),
            title,
            section: section.cloned(),
            parent: Some(parents).filter(|parents| !parents.is_empty()),
            attributes: fields,
            ..Entry::new(place, &text)
        }),
    }
}
