//! Needs as they are written in reStructuredText (`.. req:: Title`) and in MyST (```` ```{req} Title ````).

use std::ops::Range;

use super::Need;
use crate::parsed::Parsed;
use crate::prose::{self, Block};
use crate::text::markup::Dialect;
use crate::text::{markup, wording};
use crate::{Limit, Place, Problem, Rows, SkipKind, limit};

/// A project names its own types, so any directive with an `id` is a need. These need none.
const USUAL_TYPES: &[&str] = &["req", "requirement", "spec", "need", "story", "impl", "test"];

/// A directive, in lines counted from 0.
struct Directive<'t> {
    name: &'t str,
    title: &'t str,
    body: Range<usize>,
    /// The line after its last, which in MyST is the closing fence.
    end: usize,
}

/// Reads a document. `blocks` turns what is outside the needs into prose, and is given all lines in their places.
pub(crate) fn read(
    text: &str,
    rows: Rows,
    blocks: impl FnOnce(&str) -> Result<(Vec<Block>, Parsed), Problem>,
) -> Result<Parsed, Problem> {
    let mut lines: Vec<_> = text.lines().collect();
    let (mut needs, all) = (Vec::new(), 0..lines.len());
    take_needs(&mut lines, all, None, 0, &mut needs)?;
    let (blocks, mut parsed) = blocks(&lines.join("\n"))?;
    let headings = blocks.iter().filter_map(|block| match block {
        Block::Heading(heading) => Some((heading.place.line(), heading.text.clone())),
        _ => None,
    });
    let headings: Vec<_> = headings.collect();
    parsed.append(prose::read(blocks, rows));
    if !needs.is_empty() && rows != Rows::Requirements {
        let outside =
            parsed.entries.extract_if(.., |entry| entry.id.is_none() && !wording::is_binding(&entry.text));
        for entry in outside.collect::<Vec<_>>() {
            parsed.skip_as(
                SkipKind::NotChosen,
                entry.place,
                "outside the needs, and no \"shall\"",
                &entry.text,
            );
        }
    }
    let mut of_needs = Parsed::default();
    for need in needs {
        let above = &headings[..headings.partition_point(|(line, _)| *line < need.place.line())];
        Need { section: above.last().map(|(_, name)| name.clone()), ..need }.add_to(&mut of_needs);
    }
    of_needs.remove_markup(Dialect::Lightweight);
    parsed.append(of_needs);
    parsed.entries.sort_by_key(|entry| entry.place.line());
    parsed.order_skipped();
    Ok(parsed)
}

/// Gathers the needs in a range of lines, and leaves their lines blank.
fn take_needs(
    lines: &mut [&str],
    mut range: Range<usize>,
    parent: Option<&str>,
    depth: usize,
    needs: &mut Vec<Need>,
) -> Result<(), Limit> {
    if depth == limit::DEPTH {
        return Err(Limit::Depth);
    }
    while let Some(at) = range.next() {
        let Some(directive) =
            rest_directive(&lines[..range.end], at).or_else(|| fence(&lines[..range.end], at))
        else {
            continue;
        };
        let (title, attributes, content) = head(&directive, lines);
        let id = attributes.iter().find(|(name, _)| name == "id").map(|(_, id)| id.clone());
        let is_need =
            (id.is_some() || USUAL_TYPES.contains(&directive.name)) && directive.name != "needextend";
        range.start = directive.end;
        if markup::aside(directive.name) == Some("code") {
            continue;
        }
        if is_need {
            take_needs(lines, content.clone(), id.as_deref(), depth + 1, needs)?;
            needs.push(Need {
                id,
                kind: directive.name.to_owned(),
                title: Some(title).filter(|title| !title.is_empty()),
                content: lines[content].join("\n"),
                section: None,
                parent: parent.map(str::to_owned),
                attributes: [vec![("type".to_owned(), directive.name.to_owned())], attributes].concat(),
                place: Place::Line(at as u64 + 1),
            });
            lines[at..directive.end].fill("");
        } else {
            take_needs(lines, directive.body, parent, depth + 1, needs)?;
        }
    }
    Ok(())
}

/// The title, the options, and the lines of the content. A title and an option may be wrapped.
fn head(directive: &Directive, lines: &[&str]) -> (String, Vec<(String, String)>, Range<usize>) {
    let (mut title, mut options, mut content) =
        (directive.title.to_owned(), Vec::<(String, String)>::new(), directive.body.clone());
    // MyST also takes its options as YAML between two rules.
    let mut rules = content.clone().filter(|&at| lines[at].trim() == "---");
    if let Some(end) = rules.next().filter(|&at| at == content.start).and_then(|_| rules.next()) {
        let fields = lines[content.start + 1..end].iter().filter_map(|line| line.split_once(':'));
        let options = fields
            .map(|(name, value)| (name.trim().to_owned(), value.trim().trim_matches(['"', '\'']).to_owned()));
        return (title, options.collect(), end + 1..content.end);
    }
    let top = lines[content.clone()].iter().take_while(|line| !line.trim().is_empty());
    let length = if top.clone().any(|line| markup::option(line).is_some()) { top.clone().count() } else { 0 };
    let mut option_indent = 0;
    for line in top.take(length) {
        match (markup::option(line), options.last_mut()) {
            (Some((name, value)), _) => {
                option_indent = markup::indent(line);
                options.push((name.to_owned(), value.to_owned()));
            }
            (None, Some((_, value))) if markup::indent(line) > option_indent => {
                value.extend([" ", line.trim()])
            }
            (None, Some(_)) => break,
            (None, None) => title.extend([" ", line.trim()]),
        }
        content.start += 1;
    }
    (title, options, content)
}

/// A comment and a literal block count as code, so that a need inside one is not read.
fn rest_directive<'t>(lines: &[&'t str], at: usize) -> Option<Directive<'t>> {
    let line = lines[at].trim();
    let is_literal =
        line == ".." || line.starts_with(".. ") || (line.ends_with("::") && !line.ends_with(":::"));
    let (name, title) = markup::directive(line).or(is_literal.then_some(("code", "")))?;
    let is_inside = |line: &&&str| line.trim().is_empty() || markup::indent(line) > markup::indent(lines[at]);
    let end = at + 1 + lines[at + 1..].iter().take_while(is_inside).count();
    Some(Directive { name, title, body: at + 1..end, end })
}

/// An HTML comment and a fence without a name in braces count as code.
fn fence<'t>(lines: &[&'t str], at: usize) -> Option<Directive<'t>> {
    let line = lines[at].trim();
    let rest = ["```", ":::", "~~~"]
        .iter()
        .find(|it| line.starts_with(**it))
        .map(|it| line.trim_start_matches(&it[..1]));
    let opening = &line[..line.len() - rest.map_or(line.len(), str::len)];
    let (name, title) =
        match rest.map(|rest| rest.trim_start().strip_prefix('{').and_then(|rest| rest.split_once('}'))) {
            Some(Some(named)) => named,
            Some(None) if !opening.starts_with(':') => ("code", ""),
            None if line.starts_with("<!--") && !line.contains("-->") => ("code", ""),
            _ => return None,
        };
    let closes = |line: &&str| match opening {
        "" => line.contains("-->"),
        _ => line.trim().starts_with(opening) && line.trim().trim_start_matches(&opening[..1]).is_empty(),
    };
    let last = lines[at + 1..].iter().position(closes).map_or(lines.len(), |count| at + 1 + count);
    Some(Directive { name, title: title.trim(), body: at + 1..last, end: lines.len().min(last + 1) })
}
