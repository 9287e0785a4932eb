//! The HTML that Markdown may hold. What only looks like a tag, such as `<TBD>` or `<time>`, is text.

use super::openfasttrace;
use super::outline::{CODE, Outline, STRUCK, Span};
use crate::text::markup;
use crate::{Limit, Place};

/// Tags that have no bearing on the text.
#[rustfmt::skip]
const DECORATION: &[&str] = &[
    "a", "abbr", "b", "big", "body", "cite", "code", "col", "colgroup", "em", "font", "html", "i", "img", "ins",
    "kbd", "mark", "nobr", "picture", "samp", "small", "span", "strong", "sub", "tbody", "tfoot", "thead", "tt",
    "u", "var", "wbr",
];

enum Markup<'a> {
    Comment(&'a str),
    Open(Span),
    Close(Span),
    Break,
    Decoration,
}

pub(super) fn read(mut html: &str, outline: &mut Outline) -> Result<(), Limit> {
    while !html.is_empty() {
        let length = match markup(html) {
            Some((markup, length)) => {
                apply(markup, outline)?;
                length
            }
            None => text(html, outline),
        };
        let (read, rest) = html.split_at(length);
        outline.line += read.matches('\n').count() as u64;
        html = rest;
    }
    Ok(())
}

fn apply(markup: Markup, outline: &mut Outline) -> Result<(), Limit> {
    match markup {
        Markup::Comment(text) => {
            outline.skip(Place::Line(outline.line), "comment", text.to_owned());
            outline.suspended = openfasttrace::suspension(text).unwrap_or(outline.suspended);
        }
        Markup::Open(span) => outline.open(span)?,
        Markup::Close(span) => outline.close(span),
        Markup::Break => outline.break_line(true),
        Markup::Decoration => {}
    }
    Ok(())
}

/// The tag or the comment that `html` starts with, and its length.
fn markup(html: &str) -> Option<(Markup<'_>, usize)> {
    if let Some(rest) = html.strip_prefix("<!--") {
        let (comment, after) = rest.split_once("-->").unwrap_or((rest, ""));
        return Some((Markup::Comment(comment), html.len() - after.len()));
    }
    let rest = html.strip_prefix('<')?;
    let (tag, after) = rest.split_at(rest.find(['<', '>'])?);
    let length = html.len() - after.strip_prefix('>')?.len();
    let name = tag.trim_start_matches('/').split(|c: char| c.is_whitespace() || c == '/').next()?;
    let markup = match span(name) {
        Some(span) if tag.starts_with('/') => Markup::Close(span),
        Some(span) => Markup::Open(span),
        None if name.eq_ignore_ascii_case("br") => Markup::Break,
        None if DECORATION.contains(&name) || tag.contains("=\"") => Markup::Decoration,
        None => return None,
    };
    Some((markup, length))
}

fn span(name: &str) -> Option<Span> {
    Some(match name {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Span::Heading,
        "p" | "div" | "hr" | "blockquote" | "center" | "details" | "summary" | "caption" | "dl" | "dt"
        | "dd" | "figure" | "figcaption" | "section" => Span::Paragraph,
        "ul" => Span::List(None),
        "ol" => Span::List(Some(1)),
        "li" => Span::Item,
        "table" => Span::Table,
        "tr" => Span::Row,
        "td" | "th" => Span::Cell,
        "sup" => Span::Raised,
        "s" | "del" | "strike" => STRUCK,
        "pre" | "script" | "style" | "head" => CODE,
        _ => return None,
    })
}

/// Writes the entity, the line end or the run of text that `html` starts with, and returns its length.
fn text(html: &str, outline: &mut Outline) -> usize {
    if html.starts_with('\n') {
        outline.break_line(false);
        return 1;
    }
    if let Some(entity) = markup::leading_entity(html)
        && let Some(character) = markup::decode_entity(entity)
    {
        outline.write(&character);
        return entity.len();
    }
    let mut ends = html.match_indices(['<', '&', '\n']).map(|(offset, _)| offset);
    let length = ends.find(|&offset| offset > 0).unwrap_or(html.len());
    outline.write(&html[..length]);
    length
}
