//! AsciiDoc to prose. An anchor that looks like an id gives its paragraph or section that id.

use asciidoc_parser::blocks::{
    AdmonitionVariant, Block as Node, FindBlocks, IsBlock, ListItemMarker, ListType, SimpleBlockStyle,
    TableBlock, TableCellContent,
};
use asciidoc_parser::{Document, HasSpan, Parser};
use itertools::Itertools;

use crate::parsed::Parsed;
use crate::prose::{self, Block, Passage, wrapping};
use crate::syntax::xhtml;
use crate::table::Row;
use crate::text::{id, normalize};
use crate::{Place, Rows};

pub(crate) fn read(text: &str, rows: Rows) -> Parsed {
    // The parser drops these two kinds of line without a trace.
    let mut left_out = Parsed::default();
    let mut kept = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        match line.strip_prefix("include::").and_then(|rest| rest.split_once('[')) {
            Some((path, _)) if path.ends_with(".adoc") || path.ends_with(".asciidoc") => {
                left_out.include(Place::Line(number), path)
            }
            Some((path, _)) => left_out.skip(Place::Line(number), "included code or data", path),
            None if line.starts_with("//") && !line.starts_with("////") => {
                left_out.skip(Place::Line(number), "comment", line)
            }
            None => {
                kept.extend([line, "\n"]);
                continue;
            }
        }
        kept += "//\n";
    }
    let document = Parser::default().parse(&kept);
    let mut reader = Reader { document: &document, blocks: Vec::new(), left_out };
    reader
        .blocks
        .extend(document.doctitle().map(|title| Block::Heading(Passage::new(Place::Line(1), plain(title)))));
    document.child_blocks().for_each(|node| reader.read(node, 0));
    reader.skip_conditional(&kept);
    let mut parsed = prose::read(reader.blocks, rows);
    parsed.append(reader.left_out);
    parsed.order_skipped();
    parsed
}

struct Reader<'d> {
    document: &'d Document<'d>,
    blocks: Vec<Block>,
    left_out: Parsed,
}

impl<'d> Reader<'d> {
    /// `lists` is the number of lists that `node` is in.
    fn read(&mut self, node: &'d Node<'d>, lists: usize) {
        let place = self.place(node);
        let anchor = node.id().filter(|anchor| id::is_id(anchor) && !id::is_number(anchor));
        if let Some(anchor) =
            anchor.filter(|_| !matches!(node, Node::Section(_) | Node::Table(_) | Node::Media(_)))
        {
            let title = node.title().map(plain).unwrap_or_default();
            self.blocks.push(Block::Paragraph(Passage::new(place.clone(), format!("ID: {anchor}"))));
            self.blocks.extend(
                (!title.is_empty())
                    .then(|| Block::Paragraph(Passage::new(place.clone(), format!("Title: {title}")))),
            );
        }
        let mut skip = |why| self.left_out.skip(place.clone(), why, node.span().data());
        match node {
            Node::Section(section) => {
                let title = plain(section.section_title());
                let title = anchor
                    .filter(|it| !title.contains(it))
                    .map_or(title.clone(), |it| format!("{it}: {title}"));
                self.blocks.push(Block::Heading(Passage::new(place, title)));
            }
            Node::Simple(simple) if simple.style() != SimpleBlockStyle::Paragraph => return skip("code"),
            Node::RawDelimited(_) => {
                return skip(if node.span().data().starts_with("////") { "comment" } else { "code" });
            }
            Node::Media(_) => return skip("picture"),
            Node::Admonition(it)
                if matches!(it.variant(), AdmonitionVariant::Note | AdmonitionVariant::Tip) =>
            {
                return skip("remark");
            }
            Node::List(list) if list.is_bibliography() => return skip("reference"),
            Node::List(list) => {
                let numbers = (list.start().unwrap_or(1)..).map(|number| format!("{number}."));
                for (item, number) in node.child_blocks().zip(numbers) {
                    self.item(
                        item,
                        if list.type_() == ListType::Ordered { number } else { "-".to_owned() },
                        lists,
                    );
                }
                return;
            }
            Node::Table(table) => return self.table(table, &place),
            _ => self.blocks.extend(passages(node, &place).into_iter().map(Block::Paragraph)),
        }
        node.child_blocks().for_each(|child| self.read(child, lists));
    }

    /// An item of a description list is its term, a colon and its text, as in `K-1: The lid shall lock.`
    fn item(&mut self, item: &'d Node<'d>, marker: String, depth: usize) {
        let mut children = item.child_blocks().peekable();
        let first = children.next_if(|child| matches!(child, Node::Simple(_)));
        let mut passages = first.map(|it| passages(it, &self.place(it))).unwrap_or_default().into_iter();
        let mut passage = passages.next().unwrap_or_else(|| Passage::new(self.place(item), ""));
        self.blocks.push(match item {
            Node::ListItem(it) if let ListItemMarker::DefinedTerm { term, .. } = it.list_item_marker() => {
                passage.text.insert_str(0, &format!("{}: ", plain(term.rendered_html())));
                Block::Paragraph(passage)
            }
            _ => Block::Item { passage: Passage { label: Some(marker), ..passage }, depth },
        });
        self.blocks.extend(passages.map(Block::Paragraph));
        children.for_each(|child| self.read(child, depth + 1));
    }

    fn table(&mut self, table: &'d TableBlock<'d>, place: &Place) {
        let row = |row: &'d asciidoc_parser::blocks::TableRow<'d>| Row {
            place: row.cells().first().and_then(|cell| self.line(cell)).map_or(place.clone(), Place::Line),
            cells: row
                .cells()
                .iter()
                .map(|cell| match cell.content() {
                    TableCellContent::Simple(content) => plain(content.rendered_html()),
                    TableCellContent::AsciiDoc(cell) => cell.blocks().iter().map(flattened).join("\n"),
                })
                .collect(),
        };
        let rows = table.header_row().into_iter().chain(table.body_rows()).chain(table.footer_row()).map(row);
        let rows = rows.filter(|row| row.filled().next().is_some()).collect_vec();
        self.blocks.extend((!rows.is_empty()).then_some(Block::Table(rows)));
    }

    /// Lists the lines that `ifdef` and its like have switched off.
    fn skip_conditional(&mut self, text: &str) {
        let kept: std::collections::HashSet<_> =
            self.document.span().data().lines().map(str::trim_end).collect();
        let is_directive =
            |line: &str| ["ifdef::", "ifndef::", "ifeval::", "endif::"].iter().any(|it| line.starts_with(it));
        for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
            if !line.is_empty() && !kept.contains(line) && !is_directive(line) {
                self.left_out.skip(Place::Line(number), "switched off by a condition", line);
            }
        }
    }

    fn place(&self, node: &'d Node<'d>) -> Place {
        Place::Line(self.line(node).unwrap_or(1))
    }

    fn line(&self, node: &impl HasSpan<'d>) -> Option<u64> {
        Some(self.document.source_map().original_file_and_line(node.span().line())?.1 as u64)
    }
}

fn passages<'d>(node: &'d Node<'d>, place: &Place) -> Vec<Passage> {
    let text = plain(node.rendered_html_content().unwrap_or_default());
    let line =
        |text: &str| wrapping::Line { place: place.clone(), text: text.to_owned(), has_hard_break: true };
    wrapping::passages(&text.lines().map(line).collect_vec())
}

/// The text of a block inside a cell, with a line for each paragraph and item.
fn flattened<'d>(node: &'d Node<'d>) -> String {
    let own = node.rendered_html_content().map(plain);
    let text = own.into_iter().chain(node.child_blocks().map(flattened)).join("\n");
    if matches!(node, Node::ListItem(_)) { format!("- {text}") } else { text }
}

/// The parser renders a paragraph as HTML.
fn plain(html: &str) -> String {
    normalize::text(&xhtml::from_html(html).unwrap_or_else(|| html.to_owned())).replace(['\u{2009}'], " ")
}
