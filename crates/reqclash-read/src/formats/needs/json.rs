//! The `needs.json` of sphinx-needs, which holds the needs of every version that was ever built.

use itertools::Itertools;

use super::Need;
use crate::parsed::Parsed;
use crate::syntax::tree::Node;
use crate::text::markup::Dialect;
use crate::{Options, table};

/// The field of the text: "content" from sphinx-needs 4, and "description" in earlier versions.
const TEXTS: [&str; 2] = ["content", "description"];

/// The needs of the current version, if `root` is such a file.
pub(crate) fn read(root: &Node, options: &Options) -> Option<Parsed> {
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
    parsed.remove_markup(Dialect::Lightweight);
    Some(parsed)
}

fn add(parsed: &mut Parsed, key: &str, need: &Node, options: &Options) {
    let field = |name: &str| need.text_of(name).map(str::to_owned);
    let id = options
        .id_column
        .as_deref()
        .and_then(field)
        .or_else(|| field("id"))
        .unwrap_or_else(|| key.to_owned());
    let title = field("full_title").or_else(|| field("title"));
    if need.text_of("is_external") == Some("true") {
        return parsed.skip(need.place(), "external need", &format!("{id} {}", title.unwrap_or_default()));
    }
    let chosen = options.text_columns.iter().filter_map(|name| need.get(name)).collect_vec();
    let content = match chosen[..] {
        [] => TEXTS.into_iter().find_map(field).unwrap_or_default(),
        _ => chosen.into_iter().filter_map(Node::text).join("\n"),
    };
    let need = Need {
        id: Some(id),
        kind: field("type").unwrap_or_default(),
        title,
        content,
        section: field("section_name"),
        parent: field("parent_need"),
        attributes: table::flatten_fields(
            need.fields().iter().filter(|(name, _)| !TEXTS.contains(&name.as_str())),
        ),
        place: need.place(),
    };
    need.add_to(parsed);
}
