//! The needs of sphinx-needs, from its `needs.json` or from the directives in a document.

pub(super) mod directives;
pub(super) mod json;

use crate::Place;
use crate::parsed::{Entry, Parsed};
use crate::table::Exclusion;
use crate::text::markup::Dialect;
use crate::text::{markup, wording};

/// The usual names for the types of need that verify or implement a requirement.
const TEST_TYPES: &[&str] =
    &["test", "tc", "testcase", "test_case", "test-case", "test-result", "test_result"];
const IMPLEMENTATION_TYPES: &[&str] = &["impl", "implementation"];

struct Need {
    id: Option<String>,
    kind: String,
    title: Option<String>,
    content: String,
    section: Option<String>,
    /// The need that it is nested in. A link may mean anything, so it gives no parent.
    parent: Option<String>,
    attributes: Vec<(String, String)>,
    place: Place,
}

impl Need {
    fn add_to(self, parsed: &mut Parsed) {
        let Self { id, kind, title, content, section, parent, mut attributes, place } = self;
        let content = markup::unwrapped(&content);
        let words = markup::inline(&content, Dialect::Lightweight).text;
        // A short requirement is often written as the title, with nothing or only an explanation below it.
        let text = match title
            .clone()
            .filter(|title| wording::is_requirement(title) && !wording::is_normative(&words))
        {
            Some(title) => {
                attributes.extend((!words.is_empty()).then(|| ("content".to_owned(), words)));
                title
            }
            None => content,
        };
        let why = match Exclusion::of(&attributes, &text) {
            Some(exclusion) => exclusion.reason(),
            None if wording::is_one_of(&kind, TEST_TYPES) => Exclusion::TestCase.reason(),
            None if wording::is_one_of(&kind, IMPLEMENTATION_TYPES) && !wording::is_normative(&text) => {
                "implementation"
            }
            None if text.is_empty() => "need without text",
            None => {
                return parsed.entries.push(Entry {
                    id,
                    title,
                    section,
                    parent,
                    attributes,
                    ..Entry::new(place, &text)
                });
            }
        };
        parsed.skip(place, why, &[id.unwrap_or_default(), title.unwrap_or_default(), text].join(" "));
    }
}
