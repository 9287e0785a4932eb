//! Follows the Markdown parser through a file, and puts back what it wrongly takes for markup.

use std::ops::Range;

use pulldown_cmark::{BlockQuoteKind, Event, Options, Parser, Tag, TagEnd};

use super::html;
use super::outline::{CODE, FOOTNOTE, Outline, Part, STRUCK, Span};
use crate::{Limit, Place};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

const REMARK: &str = "remark";

pub(super) fn parts(file: &str) -> Result<Vec<Part>, Limit> {
    let mut outline = Outline::default();
    let (front_matter, text) = file.split_at(front_matter_length(file).unwrap_or(0));
    outline.skip(Place::Line(1), "front matter", front_matter.trim_matches(['-', '+', '\n']).to_owned());

    let line_ends: Vec<_> = file.match_indices('\n').map(|(offset, _)| offset).collect();
    let mut html_block: Option<(u64, String)> = None;
    let mut cell_end = 0;
    for (event, range) in Parser::new_ext(text, EXTENSIONS).into_offset_iter() {
        outline.line = line_ends.partition_point(|&end| end < front_matter.len() + range.start) as u64 + 1;
        match event {
            Event::Start(Tag::Emphasis | Tag::Strikethrough)
            | Event::End(TagEnd::Emphasis | TagEnd::Strikethrough)
                if let Some(sign) = literal_sign(text, &range) =>
            {
                outline.write(sign)
            }
            Event::Start(Tag::BlockQuote(Some(BlockQuoteKind::Note | BlockQuoteKind::Tip))) => {
                outline.close(Span::Paragraph);
                outline.suspended = outline.suspended.or(Some(REMARK));
            }
            Event::End(TagEnd::BlockQuote(Some(_))) => _ = outline.suspended.take_if(|why| *why == REMARK),
            Event::Start(Tag::List(first)) => outline.open(Span::List(first))?,
            Event::Start(tag) => span(tag.to_end()).map_or(Ok(()), |span| outline.open(span))?,
            Event::End(TagEnd::HtmlBlock) => {
                let (line, block) = html_block.take().unwrap_or_default();
                outline.line = line;
                html::read(&block, &mut outline)?;
                outline.close(Span::Paragraph);
            }
            Event::End(TagEnd::TableCell) => cell_end = range.end,
            // The parser drops the cells that the header has no column for. Most often a `|` was meant as text.
            Event::End(TagEnd::TableRow) => {
                outline.write(
                    text.get(cell_end..range.end).unwrap_or_default().trim_end().trim_end_matches('|'),
                );
                outline.close(Span::Row);
            }
            Event::End(tag) => span(tag).into_iter().for_each(|span| outline.close(span)),
            Event::Html(line) => html_block.get_or_insert((outline.line, String::new())).1.push_str(&line),
            Event::InlineHtml(tag) => html::read(&tag, &mut outline)?,
            Event::Text(text) | Event::Code(text) => outline.write(&text),
            // A line in bold is a caption, which the next does not continue.
            Event::SoftBreak => outline.break_line(text.get(..range.start).is_some_and(is_after_caption)),
            Event::HardBreak => outline.break_line(true),
            _ => {}
        }
    }
    Ok(outline.finish())
}

/// The length of the front matter. The parser's own option would also match any two rules further down.
fn front_matter_length(file: &str) -> Option<usize> {
    let mut lines = file.split_inclusive('\n');
    let fence = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++"))?;
    let count = lines.clone().position(|line| [fence.trim_end(), "..."].contains(&line.trim_end()))?;
    let opens_with_key = lines
        .clone()
        .find(|line| !line.starts_with('#'))?
        .split_once([':', '='])
        .is_some_and(|(key, _)| !key.trim().contains(|c: char| c.is_whitespace() || c.is_numeric()));
    opens_with_key.then(|| fence.len() + lines.take(count + 1).map(str::len).sum::<usize>())
}

fn span(tag: TagEnd) -> Option<Span> {
    Some(match tag {
        TagEnd::Heading(_) => Span::Heading,
        TagEnd::Paragraph | TagEnd::HtmlBlock => Span::Paragraph,
        TagEnd::List(_) => Span::List(None),
        TagEnd::Item => Span::Item,
        TagEnd::Table => Span::Table,
        TagEnd::TableHead | TagEnd::TableRow => Span::Row,
        TagEnd::TableCell => Span::Cell,
        TagEnd::Strikethrough => STRUCK,
        TagEnd::CodeBlock => CODE,
        TagEnd::Image => Span::LeftOut("picture"),
        TagEnd::FootnoteDefinition => FOOTNOTE,
        _ => return None,
    })
}

/// The sign around `range`, if it is a product as in `2*3*4`, or a single tilde.
fn literal_sign(text: &str, range: &Range<usize>) -> Option<&'static str> {
    let (before, marked) = text.split_at_checked(range.start)?;
    if marked.starts_with('*') && before.ends_with(char::is_alphanumeric) {
        Some("*")
    } else {
        (marked.starts_with('~') && !marked.starts_with("~~")).then_some("~")
    }
}

fn is_after_caption(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches(['>', '-', ' ']).trim_end();
    line.starts_with("**") && line.ends_with("**")
}
