//! The `needs.json` of sphinx-needs, which holds the needs of every version that was ever built.

use crate::Options;
use crate::parsed::{Entry, Parsed};
use crate::syntax::tree::Node;
use crate::table::{self, Exclusion};
use crate::text::markup;
use crate::text::wording::is_requirement;

/// The field of the text: "content" from sphinx-needs 4, and "description" in earlier versions.
const TEXTS: [&str; 2] = ["content", "description"];

/// The needs of the current version, if `root` is such a file.
pub(super) fn read(root: &Node, options: &Options) -> Option<Parsed> {
    let versions: Vec<_> = (root.get("versions")?.fields().iter())
        .filter_map(|(name, version)| Some((name.as_str(), version.get("needs")?)))
        .collect();
    let named = root.text_of("current_version").unwrap_or_default();
    let &(current, _) = versions.iter().find(|&&(name, _)| name == named).or(versions.last())?;

    let mut parsed = Parsed::default();
    for (name, needs) in versions {
        if name == current {
            needs.fields().iter().for_each(|(key, need)| add(&mut parsed, key, need, options));
        } else {
            parsed.skip(needs.place(), "not the current version", name);
        }
    }
    Some(parsed)
}

fn add(parsed: &mut Parsed, key: &str, need: &Node, options: &Options) {
    let id = options.id_column.as_deref().and_then(|name| need.text_of(name));
    let id = id.or_else(|| need.text_of("id")).unwrap_or(key);
    let title = need.text_of("full_title").or_else(|| need.text_of("title"));
    let text = match options.text_column.as_deref().and_then(|name| need.get(name)) {
        Some(chosen) => chosen.text(),
        // A short requirement is often written as the title alone.
        None => {
            TEXTS.iter().find_map(|name| need.text_of(name)).or(title.filter(|title| is_requirement(title)))
        }
    };
    let text = markup::plain(text.unwrap_or_default());
    let attributes =
        table::flatten_fields(need.fields().iter().filter(|(name, _)| !TEXTS.contains(&name.as_str())));

    let why = match Exclusion::of(&attributes, &text) {
        _ if need.text_of("is_external") == Some("true") => "external need",
        Some(exclusion) => exclusion.reason(),
        None if text.trim().is_empty() => "need without text",
        None => {
            let links = need.get("links").into_iter().flat_map(Node::elements).filter_map(Node::text);
            let parents: Vec<_> = need.text_of("parent_need").into_iter().chain(links).collect();
            return parsed.entries.push(Entry {
                id: Some(id.to_owned()),
                title: title.map(str::to_owned),
                section: need.text_of("section_name").map(str::to_owned),
                parent: Some(parents.join(", ")).filter(|parents| !parents.is_empty()),
                attributes,
                ..Entry::new(need.place(), &text)
            });
        }
    };
    parsed.skip(need.place(), why, &format!("{id} {}", title.unwrap_or_default()));
}
