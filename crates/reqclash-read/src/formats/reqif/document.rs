//! One XML document to objects in reading order. Elements are matched whatever their namespace.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use roxmltree::Node;

use super::FORMAT;
use super::export::{DESCRIPTION, Export, Form, LONG_NAME, Object, Position, Value, name_from_identifier};
use crate::syntax::{xhtml, xml};
use crate::text::normalize;
use crate::{Limit, Place, Problem};

const TYPE: &str = "Type";

struct Loader<'a> {
    export: &'a mut Export,
    /// Types, attribute definitions and the choices of enumerations, by identifier.
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// The default values of each type that has been met.
    defaults: HashMap<&'a str, Vec<Value>>,
}

pub(super) fn load(export: &mut Export, bytes: &[u8], member: Option<&str>) -> Result<(), Problem> {
    let text = xml::decode_repaired(bytes);
    if text.trim().is_empty() {
        return Err(Problem::Empty);
    }
    let tree = xml::parse(&text, FORMAT)?;
    let root = tree.root_element();
    if !root.has_tag_name("REQ-IF") {
        let format =
            if root.has_tag_name("RIF") { "RIF, the forerunner of ReqIF" } else { "XML but not ReqIF" };
        return Err(Problem::Unsupported { format, remedy: "export the requirements as ReqIF 1.0 or later" });
    }
    let part = |name| below(root, "CORE-CONTENT").flat_map(move |content| below(content, name));
    let definitions = part("DATATYPES").chain(part("SPEC-TYPES")).flat_map(|node| node.descendants());
    let definitions = definitions.filter(|node| !node.has_tag_name("ALTERNATIVE-ID"));
    let mut loader = Loader { export, definitions: by_identifier(definitions), defaults: HashMap::new() };
    let within = member.map(|member| format!("{member}, ")).unwrap_or_default();

    let objects = by_identifier(part("SPEC-OBJECTS"));
    let mut placed = HashSet::new();
    for (specification, number) in part("SPECIFICATIONS").zip(1..) {
        let name = (loader.setting(specification, "ReqIF.Name"))
            .or_else(|| specification.attribute(LONG_NAME).and_then(tidy))
            .unwrap_or_else(|| format!("specification {number}"));
        let id_prefix = loader.setting(specification, "ReqIF.Prefix").unwrap_or_default();
        let mut opens_specification = true;
        for (node, row) in specification.descendants().filter(is_row).zip(1..) {
            // An object that is shown in several places is read at the first.
            let object = reference(node, "OBJECT").and_then(|identifier| objects.get(identifier));
            if let Some(&object) = object.filter(|object| placed.insert(object.id())) {
                let position = Position {
                    opens_specification: std::mem::take(&mut opens_specification),
                    depth: node.ancestors().filter(is_row).count(),
                    has_children: below(node, "CHILDREN").next().is_some(),
                    is_in_table: node
                        .ancestors()
                        .any(|it| matches!(it.attribute("IS-TABLE-INTERNAL"), Some("true" | "1"))),
                    id_prefix: id_prefix.clone(),
                };
                loader.add(object, format!("{within}{name}, row {row}"), Some(position))?;
            }
        }
    }

    let (mut line, mut counted) = (1, 0);
    for object in part("SPEC-OBJECTS").filter(|object| !placed.contains(&object.id())) {
        line += text[counted..object.range().start].matches('\n').count();
        counted = object.range().start;
        loader.add(object, format!("{within}line {line}, outside the hierarchy"), None)?;
    }
    Ok(())
}

impl<'a> Loader<'a> {
    fn add(&mut self, node: Node<'a, 'a>, place: String, position: Option<Position>) -> Result<(), Limit> {
        let identifier = node.attribute("IDENTIFIER").unwrap_or_default();
        let type_identifier = reference(node, "TYPE").unwrap_or_default();
        let mut values = Vec::new();
        for value in below(node, "VALUES") {
            values.extend(self.value(value, reference(value, "DEFINITION").unwrap_or_default())?);
        }
        let given: HashSet<_> = values.iter().map(|value| value.attribute).collect();
        let defaults = self.defaults(type_identifier)?;
        for value in defaults.into_iter().filter(|value| !given.contains(&value.attribute)) {
            self.export.spend(size(&self.export.attributes[value.attribute].name, &value.text))?;
            values.push(value);
        }
        for name in [LONG_NAME, DESCRIPTION] {
            let text = node.attribute(name).filter(|&text| text != identifier).unwrap_or_default();
            values.extend(self.named_value(name, Form::Plain, text)?);
        }
        let kind = self.long_name(type_identifier).unwrap_or(type_identifier);
        values.extend(self.named_value(TYPE, Form::Data, kind)?);

        self.export.spend(place.len() + position.as_ref().map_or(0, |position| position.id_prefix.len()))?;
        let (identifier, kind, place) = (identifier.to_owned(), kind.to_owned(), Place::Named(place));
        self.export.objects.push(Object { identifier, kind, values, place, position });
        Ok(())
    }

    /// A default text is a template that nobody has filled in, so only other defaults count.
    fn defaults(&mut self, type_identifier: &'a str) -> Result<Vec<Value>, Limit> {
        if let Some(known) = self.defaults.get(type_identifier) {
            return Ok(known.clone());
        }
        let kind = self.definitions.get(type_identifier).copied();
        let mut defaults = Vec::new();
        for definition in kind.into_iter().flat_map(|kind| below(kind, "SPEC-ATTRIBUTES")) {
            for value in below(definition, "DEFAULT-VALUE").filter(|&value| form(value) == Form::Data) {
                defaults.extend(self.value(value, definition.attribute("IDENTIFIER").unwrap_or_default())?);
            }
        }
        self.defaults.insert(type_identifier, defaults.clone());
        Ok(defaults)
    }

    fn value(&mut self, node: Node<'a, 'a>, definition: &str) -> Result<Option<Value>, Limit> {
        let name = self.long_name(definition).unwrap_or_else(|| name_from_identifier(definition));
        let choices = self.choices(node).map(str::len).sum();
        self.export.spend(choices)?;
        self.named_value(name, form(node), &self.text(node))
    }

    fn named_value(&mut self, name: &str, form: Form, text: &str) -> Result<Option<Value>, Limit> {
        let Some(text) = tidy(text) else { return Ok(None) };
        self.export.spend(size(name, &text))?;
        Ok(Some(Value { attribute: self.export.attribute(&normalize::text(name)), form, text }))
    }

    fn text(&self, value: Node<'a, 'a>) -> String {
        match (value.attribute("THE-VALUE"), child(value, "THE-VALUE")) {
            (Some(string), _) => xhtml::from_string(string),
            (None, Some(markup)) => xhtml::text(markup),
            (None, None) => self.choices(value).join(", "),
        }
    }

    fn choices(&self, value: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
        let identifiers = below(value, "VALUES").filter_map(|choice| choice.text()).map(str::trim);
        identifiers.map(|identifier| self.long_name(identifier).unwrap_or(identifier))
    }

    /// The short text that a specification has for the attribute of this name.
    fn setting(&self, specification: Node<'a, 'a>, name: &str) -> Option<String> {
        let name_of = |value| self.long_name(reference(value, "DEFINITION")?);
        let mut texts = below(specification, "VALUES").filter(|&value| form(value) != Form::Data);
        tidy(&self.text(texts.find(|&value| name_of(value) == Some(name))?))
    }

    fn long_name(&self, identifier: &str) -> Option<&'a str> {
        self.definitions.get(identifier)?.attribute(LONG_NAME).map(str::trim).filter(|name| !name.is_empty())
    }
}

fn form(value: Node) -> Form {
    match value.tag_name().name() {
        "ATTRIBUTE-VALUE-STRING" => Form::Plain,
        "ATTRIBUTE-VALUE-XHTML" => Form::Rich,
        _ => Form::Data,
    }
}

/// The memory that a value will take as an attribute of a record.
fn size(name: &str, text: &str) -> usize {
    size_of::<Value>() + size_of::<(String, String)>() + name.len() + text.len()
}

fn tidy(text: &str) -> Option<String> {
    Some(normalize::text(text).trim().to_owned()).filter(|text| !text.is_empty())
}

fn is_row(node: &Node) -> bool {
    node.has_tag_name("SPEC-HIERARCHY")
}

fn by_identifier<'a>(nodes: impl Iterator<Item = Node<'a, 'a>>) -> HashMap<&'a str, Node<'a, 'a>> {
    nodes.filter_map(|node| Some((node.attribute("IDENTIFIER")?.trim(), node))).collect()
}

fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// ReqIF wraps each list in an element. These are the items of the list of this name.
fn below<'a>(node: Node<'a, 'a>, list: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    child(node, list).into_iter().flat_map(|list| list.children()).filter(Node::is_element)
}

fn reference<'a>(node: Node<'a, 'a>, name: &'static str) -> Option<&'a str> {
    Some(below(node, name).next()?.text()?.trim())
}
