//! A Doorstop item: one requirement in a file of its own, as YAML or as Markdown under YAML front matter.

use std::path::Path;

use crate::parsed::{Entry, Parsed};
use crate::syntax::tree::{Node, yaml};
use crate::table::{self, Exclusion};
use crate::text::markup::Dialect;
use crate::text::{id, markup, normalize};
use crate::{Place, Problem};

/// The fields that Doorstop writes into every item, besides the text and the header.
const FIELDS: &[&str] = &["active", "derived", "level", "links", "normative", "ref", "reviewed"];
/// This many of them mark an item, where other YAML may have one or two by chance.
const FEWEST_FIELDS: usize = 3;

pub(crate) fn read(path: &Path, text: &str) -> Result<Parsed, Problem> {
    let is_item = |item: &Node| match item.get("text") {
        Some(_) => own_fields(item) > 0 || id::is_id(&uid(path)),
        None => own_fields(item) >= FEWEST_FIELDS,
    };
    let item = yaml::parse(text)?.filter(is_item).ok_or_else(|| Problem::NoSpecification {
        why: "this YAML file is not a Doorstop item; export other requirements as JSON or CSV".to_owned(),
    })?;
    let place = item.get("text").unwrap_or(&item).place();
    Ok(parse_item(path, &item, item.text_of("header"), item.text_of("text").unwrap_or_default(), place))
}

/// The item that a Markdown file is, if its front matter is Doorstop's. Its first heading is the header.
pub(crate) fn read_markdown(path: &Path, file: &str) -> Option<Parsed> {
    let (front_matter, rest) = file.trim_start().strip_prefix("---")?.split_once("\n---")?;
    let item = yaml::parse(front_matter).ok()?.filter(|item| own_fields(item) >= FEWEST_FIELDS)?;
    let body = rest.trim_start_matches('-').trim_start();
    let (header, text) = match body.strip_prefix("# ").map(|body| body.split_once('\n').unwrap_or((body, "")))
    {
        Some((header, text)) => (Some(header.trim()), text.trim_start()),
        None => (item.text_of("header"), body),
    };
    let line = file[..file.len() - text.len()].matches('\n').count() as u64 + 1;
    let mut parsed = parse_item(path, &item, header, text, Place::Line(line));
    parsed.remove_markup(Dialect::Lightweight);
    Some(parsed)
}

fn own_fields(item: &Node) -> usize {
    FIELDS.iter().filter(|name| item.get(name).is_some()).count()
}

fn uid(path: &Path) -> String {
    normalize::text(&path.file_stem().unwrap_or_default().to_string_lossy()).into_owned()
}

fn parse_item(path: &Path, item: &Node, header: Option<&str>, text: &str, place: Place) -> Parsed {
    let text = markup::unwrapped(text);
    let is_attribute = |name: &str| !["text", "links"].iter().any(|own| own.eq_ignore_ascii_case(name));
    let mut attributes = table::flatten_fields(item.fields().iter().filter(|(name, _)| is_attribute(name)));
    let mut parsed = Parsed::default();
    let why = match Exclusion::of(&attributes, &text) {
        Some(Exclusion::Informative) if item.text_of("level").is_some_and(|level| level.ends_with(".0")) => {
            "heading"
        }
        Some(exclusion) => exclusion.reason(),
        None if text.is_empty() => "item without text",
        None => {
            let parents = parents(item);
            attributes.extend(parents.iter().map(|&parent| ("links".to_owned(), parent.to_owned())));
            parsed.entries.push(Entry {
                id: Some(uid(path)),
                title: header.map(str::to_owned),
                parent: Some(parents.join(", ")).filter(|parents| !parents.is_empty()),
                attributes,
                ..Entry::new(place, &text)
            });
            return parsed;
        }
    };
    parsed.skip(place, why, &format!("{} {} {text}", uid(path), header.unwrap_or_default()));
    parsed
}

/// A link is a parent's id, alone or as the key of the fingerprint that it had when last reviewed.
fn parents(item: &Node) -> Vec<&str> {
    let links = item.get("links").into_iter().flat_map(|links| links.elements().iter().chain([links]));
    links.flat_map(|link| link.fields().iter().map(|(id, _)| id.as_str()).chain(link.text())).collect()
}
