//! Doorstop's items, one to a file.

use proptest::prelude::*;

use crate::*;

const FIELDS: &str =
    "active: true\nlevel: 1.10\nlinks:\n- SYS001: f00d\n- SYS002\nnormative: true\nreviewed: null\n";
const TEXT: &str = "text: |\n  The lid **shall** lock\n  when:\n\n  - hot\n  - firing\n";

fn try_item(content: &str) -> Result<Document, Error> {
    try_read("KLN007.yml", content, &Options::default())
}

#[test]
fn an_item_reads_alike_as_yaml_and_as_markdown() {
    let markdown = format!("---\n{FIELDS}---\n\n# Lid\n\nThe lid **shall** lock\nwhen:\n\n- hot\n- firing\n");
    for (document, line) in [
        (try_item(&format!("{FIELDS}header: Lid\n{TEXT}")).unwrap(), "9"),
        (try_read("KLN007.md", markdown, &Options::default()).unwrap(), "13"),
    ] {
        assert_eq!(ids(&document), ["KLN007"]);
        assert_eq!(texts(&document), ["The lid shall lock when:\n- hot\n- firing"]);
        assert_eq!(document.records[0].title.as_deref(), Some("Lid"));
        assert_eq!(places(&document), [line]);
        let attributes = attributes(&document, 0);
        for attribute in ["level=1.10", "links=SYS001", "links=SYS002"] {
            assert!(attributes.contains(&attribute.to_owned()), "{attributes:?}");
        }
    }
}

#[test]
fn an_inactive_or_non_normative_item_is_no_requirement() {
    for field in ["active", "normative"] {
        let fields = FIELDS.replace(&format!("{field}: true"), &format!("{field}: false"));
        assert_says(try_item(&format!("{fields}{TEXT}")), &["no requirement found"]);
    }
}

#[test]
fn other_yaml_is_refused() {
    for content in ["settings:\n  prefix: KLN\n", "- a\n- b\n", "# Nothing\n"] {
        assert_says(try_item(content), &["not a Doorstop item"]);
    }
    assert_says(try_item("level: 1\ntext: a: b\n"), &[":2:", "YAML"]);
    assert_says(try_item(&"- ".repeat(300)), &["nested deeper"]);
}

#[test]
fn aliases_are_followed_within_a_bound() {
    assert_eq!(texts(&try_item("a: &a The lid shall lock.\ntext: *a\n").unwrap()), ["The lid shall lock."]);
    let doubling: Vec<_> = (0..60).map(|n| format!("a{0}: &a{0} [*a{n}, *a{n}]\n", n + 1)).collect();
    assert_says(try_item(&format!("a0: &a0 x\n{}", doubling.concat())), &["aliases"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_item_that_is_cut_or_altered_is_refused_or_has_a_text(
        at: prop::sample::Index,
        length in 0..200_usize,
        insert in "[-*&:|\\[{\n é`]{0,4}",
    ) {
        let mut file = format!("{TEXT}{FIELDS}");
        let at = at.index(file.len());
        file.replace_range(at..file.len().min(at + length), &insert);
        if let Ok(document) = try_item(&file) {
            prop_assert!(!texts(&document)[0].is_empty());
        }
    }
}
