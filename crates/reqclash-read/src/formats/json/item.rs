//! Tells which values of a JSON file are items, and which of an item's fields hold further items.

use crate::syntax::tree::{Field, Node, Value};
use crate::table::{self, Role};
use crate::text::id;
use crate::text::wording::{self, is_requirement};

/// Names of fields that hold the items below an item.
#[rustfmt::skip]
const CHILD_FIELDS: &[&str] = &[
    "children", "requirements", "subrequirements", "items", "sections", "subsections", "chapters", "issues",
];

/// A string of fewer words is a label or a value, and no item.
const FEWEST_WORDS: usize = 3;

/// A requirement or a section: an object, a sentence, or a row of cells.
pub(super) struct Item<'a> {
    /// Its name in a map that is keyed by id.
    pub(super) key: Option<&'a str>,
    pub(super) node: &'a Node,
}

/// The items of a list, or of a map that is keyed by id. Other values have none.
pub(super) fn collection(node: &Node) -> Vec<Item<'_>> {
    let is_item = |node: &Node| match &node.value {
        Value::Scalar(text) => text.split_whitespace().nth(FEWEST_WORDS - 1).is_some(),
        Value::List(cells) => cells.iter().any(|cell| cell.text().is_some_and(is_requirement)),
        Value::Map(_) => true,
    };
    if node.elements().iter().any(is_item) {
        return node.elements().iter().map(|node| Item { key: None, node }).collect();
    }
    let is_keyed = |(key, node): &&Field| match &node.value {
        Value::Scalar(text) => {
            table::role(key).is_none() && (is_requirement(text) || (id::is_id(key) && is_item(node)))
        }
        Value::List(_) => false,
        Value::Map(_) => {
            let item = Item { key: None, node };
            let is_wrapper = || !id::is_id(key) && !item.own_children().is_empty();
            (item.has(Role::Text) || item.is_normative()) && !is_wrapper()
        }
    };
    let is_wrapper = node.fields().iter().any(|(key, node)| names_children(key) && node.text().is_none());
    if is_wrapper || node.fields().iter().filter(is_keyed).count() * 2 <= node.fields().len() {
        return Vec::new();
    }
    node.fields().iter().map(|(key, node)| Item { key: Some(key), node }).collect()
}

/// Whether a field holds items, where others hold comments, links or test steps.
pub(super) fn holds_children((name, node): &Field) -> bool {
    let is_normative = |node| Item { key: None, node }.is_normative();
    let is_nested = !node.elements().is_empty() || !node.fields().is_empty();
    match names_children(name) {
        // A list of bare ids only refers to children.
        true => is_nested && !node.elements().iter().any(|child| child.text().is_some_and(id::is_id)),
        false => {
            table::role(name).is_none()
                && node.elements().iter().any(|node| node.text().is_none() && is_normative(node))
        }
    }
}

fn names_children(name: &str) -> bool {
    wording::is_one_of(&name.replace(['_', '-', ' '], ""), CHILD_FIELDS)
}

impl<'a> Item<'a> {
    /// Whether an object outside any list is a requirement itself, rather than a wrapper with a description.
    pub(super) fn stands_alone(&self) -> bool {
        let is_leaf = self.own_children().is_empty();
        let has_normative_text = self.texts().any(|(role, text)| role.is_some() && is_requirement(text));
        match self.id() {
            Some(_) if is_leaf => self.is_normative() || self.has(Role::Text),
            Some(_) => self.is_normative() && self.node.get("children").is_some(),
            None => is_leaf && has_normative_text,
        }
    }

    /// Whether it only groups the items below it.
    pub(super) fn is_section(&self) -> bool {
        let is_requirement = self.is_normative() || (self.id().is_some() && self.has(Role::Text));
        !is_requirement && !self.own_children().is_empty()
    }

    pub(super) fn children(&self) -> Vec<Item<'a>> {
        let items = |(_, node): &'a Field| {
            let listed = node.elements().iter().map(|node| Item { key: None, node });
            listed.chain(node.fields().iter().map(|(key, node)| Item { key: Some(key), node }))
        };
        self.own_children().into_iter().flat_map(items).collect()
    }

    pub(super) fn id(&self) -> Option<&'a str> {
        self.own_id().or(self.key)
    }

    pub(super) fn own_id(&self) -> Option<&'a str> {
        let ids = self.texts().filter(|(role, _)| matches!(role, Some(Role::RequirementId | Role::Id)));
        ids.map(|(_, id)| id).min_by_key(|id| id::is_number(id))
    }

    pub(super) fn title(&self) -> Option<&'a str> {
        let title = self.texts().find(|(role, _)| matches!(role, Some(Role::Title | Role::Section)));
        title.map(|(_, title)| title).or_else(|| self.id())
    }

    fn own_children(&self) -> Vec<&'a Field> {
        self.node.fields().iter().filter(|field| holds_children(field)).collect()
    }

    fn is_normative(&self) -> bool {
        self.texts().any(|(role, text)| role != Some(Role::Remark) && is_requirement(text))
    }

    fn has(&self, wanted: Role) -> bool {
        self.texts().any(|(role, _)| role == Some(wanted))
    }

    fn texts(&self) -> impl Iterator<Item = (Option<Role>, &'a str)> {
        self.node.fields().iter().filter_map(|(name, node)| node.text().map(|text| (table::role(name), text)))
    }
}
