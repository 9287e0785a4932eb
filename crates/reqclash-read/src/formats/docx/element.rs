//! The elements and properties of WordprocessingML, in its transitional or its strict namespace.

use std::str::FromStr;

use roxmltree::{Document, Node};

const NAMESPACES: [&str; 2] = [
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
];

#[derive(Clone, Copy)]
pub(super) struct Element<'a>(pub(super) Node<'a, 'a>);

impl<'a> Element<'a> {
    pub(super) fn root(part: &'a Document) -> Self {
        Self(part.root_element())
    }

    /// The name without its prefix, of whichever vocabulary.
    pub(super) fn name(self) -> &'a str {
        self.0.tag_name().name()
    }

    /// Whether this is Word's own element rather than, say, a drawing's of the same name.
    pub(super) fn is_in_word_namespace(self) -> bool {
        self.0.tag_name().namespace().is_some_and(|namespace| NAMESPACES.contains(&namespace))
    }

    /// Where the file holds the same content in a new and an old form, only one is followed.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.elements().flat_map(|child| {
            let has_alternatives = child.name() == "AlternateContent";
            let chosen = has_alternatives.then(|| child.alternative()).flatten();
            chosen.into_iter().flat_map(Self::elements).chain((!has_alternatives).then_some(child))
        })
    }

    pub(super) fn all(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub(super) fn child(self, name: &'static str) -> Option<Self> {
        self.all(name).next()
    }

    /// The rows of a table or the cells of a row, also those inside a content control or the like.
    pub(super) fn parts(self, name: &str) -> Vec<Self> {
        let within = |child: Self| if child.name() == name { vec![child] } else { child.parts(name) };
        self.children().flat_map(within).collect()
    }

    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        self.0.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
    }

    /// The value of a property: `<w:name w:val="…"/>`.
    pub(super) fn value(self, name: &'static str) -> Option<&'a str> {
        self.child(name)?.attribute("val")
    }

    pub(super) fn number<T: FromStr>(self, name: &'static str) -> Option<T> {
        self.value(name)?.parse().ok()
    }

    /// A property that is on, off or not stated.
    pub(super) fn switch(self, name: &'static str) -> Option<bool> {
        Some(!matches!(self.child(name)?.attribute("val"), Some("0" | "false" | "off")))
    }

    /// All the characters inside, whatever their formatting.
    pub(super) fn raw_text(self) -> String {
        let texts = self.0.descendants().filter(|node| matches!(node.tag_name().name(), "t" | "delText"));
        texts.filter_map(|node| node.text()).collect()
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.0.children().filter(Node::is_element).map(Self)
    }

    fn alternative(self) -> Option<Self> {
        let has_text = |branch: &Self| branch.0.descendants().any(|node| node.tag_name().name() == "t");
        self.elements().find(has_text).or_else(|| self.elements().next())
    }
}
