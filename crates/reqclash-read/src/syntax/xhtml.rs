//! Formatted text to plain text, with a line for each paragraph, list item and table row.

use roxmltree::Node;

use super::xml;
use crate::text::typography;

/// Stands where a picture, a formula or an attached file was.
pub(crate) const EMBEDDED: &str = "[embedded object]";

#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "p", "div", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "address", "pre", "dl", "dt", "dd",
    "table", "caption", "tr",
];

/// Together with [`BLOCKS`], these tags tell HTML from XML that a requirement quotes.
const OTHER_TAGS: &[&str] = &["li", "span", "font", "a", "b", "i", "u", "em", "strong", "sub", "sup"];

/// What must come between the text so far and the next word. A wider gap replaces a narrower one.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    Cell,
    Line,
}

#[derive(Default)]
struct Writer {
    text: String,
    gap: Gap,
    /// The bullet or counter of an item that has no word yet.
    marker: Option<String>,
    lists: usize,
    in_cell: bool,
}

pub(crate) fn text(markup: Node) -> String {
    let mut writer = Writer::default();
    writer.contents(markup);
    writer.text
}

/// Some tools put HTML into a string attribute. Any other string is kept as it is.
pub(crate) fn from_string(string: &str) -> String {
    let mut closed = string.split("</").skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    let is_html = closed.any(|tag| BLOCKS.contains(&tag) || OTHER_TAGS.contains(&tag));
    is_html
        .then(|| from_html(string))
        .flatten()
        .unwrap_or_else(|| string.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The text of a piece of HTML, if it is well-formed.
pub(crate) fn from_html(html: &str) -> Option<String> {
    let html = format!("<div>{}</div>", html.replace("<br>", "<br/>"));
    Some(text(xml::parse(&xml::repair_characters(html.into()), "HTML").ok()?.root()))
}

impl Writer {
    fn contents(&mut self, parent: Node) {
        for node in parent.children() {
            if node.is_element() {
                self.element(node);
            } else if node.is_text() {
                self.words(node.text().unwrap_or_default());
            }
        }
    }

    fn element(&mut self, node: Node) {
        match node.tag_name().name() {
            _ if is_struck_out(node) => {}
            "style" | "script" => {}
            "object" | "img" => self.words(&format!(" {EMBEDDED} ")),
            "sup" => self.words(&typography::superscript(&text(node))),
            "sub" => self.words(&subscript(&text(node))),
            "ul" | "ol" => self.list(node),
            "td" | "th" => self.cell(node),
            name if BLOCKS.contains(&name) => self.block(node),
            _ => self.contents(node),
        }
    }

    fn block(&mut self, node: Node) {
        let gap = if self.in_cell { Gap::Space } else { Gap::Line };
        self.widen(gap);
        self.contents(node);
        self.widen(gap);
    }

    fn cell(&mut self, node: Node) {
        self.widen(Gap::Cell);
        let outer = std::mem::replace(&mut self.in_cell, true);
        self.contents(node);
        self.in_cell = outer;
    }

    fn list(&mut self, list: Node) {
        let indent = "  ".repeat(self.lists);
        let mut number = list.attribute("start").and_then(|start| start.parse().ok()).unwrap_or(1_u32);
        self.lists += 1;
        for node in list.children().filter(|&node| node.is_element() && !is_struck_out(node)) {
            if node.has_tag_name("li") {
                self.marker = Some(format!("{indent}{} ", marker(list, number)));
                number = number.saturating_add(1);
                self.block(node);
                self.marker = None;
            } else {
                self.element(node);
            }
        }
        self.lists -= 1;
    }

    fn words(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.widen(Gap::Space);
            }
            if !word.is_empty() {
                self.word(word);
            }
        }
    }

    fn word(&mut self, word: &str) {
        self.text.push_str(match std::mem::take(&mut self.gap) {
            _ if self.text.is_empty() => "",
            Gap::None => "",
            Gap::Space => " ",
            Gap::Cell => " | ",
            Gap::Line => "\n",
        });
        self.text.extend(self.marker.take());
        self.text.push_str(word);
    }

    fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }
}

fn is_struck_out(node: Node) -> bool {
    matches!(node.tag_name().name(), "del" | "s" | "strike")
        || ["style", "class"]
            .into_iter()
            .filter_map(|name| node.attribute(name))
            .any(|it| it.contains("line-through"))
}

fn marker(list: Node, number: u32) -> String {
    let is_lettered = matches!(list.attribute("type"), Some("a" | "A"))
        || list.attribute("style").is_some_and(|style| style.contains("-alpha") || style.contains("-latin"));
    match ('a'..='z').zip(1..).find(|&(_, position)| position == number) {
        _ if list.has_tag_name("ul") => "-".to_owned(),
        Some((letter, _)) if is_lettered => format!("{letter})"),
        _ => format!("{number}."),
    }
}

/// Writes a subscript on the line, as in `CO2` and `T_max`.
fn subscript(script: &str) -> String {
    if script.starts_with(char::is_alphabetic) { format!("_{script}") } else { script.to_owned() }
}
