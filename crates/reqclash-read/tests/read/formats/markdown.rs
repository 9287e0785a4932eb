//! Markdown as prose, and as the items of OpenFastTrace.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::*;

#[track_caller]
fn md(content: &str) -> Document {
    try_read("spec.md", content, &Options::default()).unwrap()
}

#[test]
fn headings_give_sections_and_ids() {
    let document = md("Safety\n======\n\nThe lid shall lock.\n\n## K-2: Fan\n\n> The fan shall run.\n");
    assert_eq!(texts(&document), ["The lid shall lock.", "The fan shall run."]);
    assert_eq!((sections(&document)[0], ids(&document)[1]), (Some("Safety"), "K-2"));
}

#[test]
fn wrapped_lines_are_joined_and_keep_their_numbers() {
    let document =
        md("The kiln is round. The lid shall lock within\n2.5 s of a start. The fan shall tell the\n\
        Main Panel that it will stop over\nRS-232 Link B.\n");
    let expected = [
        "The lid shall lock within 2.5 s of a start.",
        "The fan shall tell the Main Panel that it will stop over RS-232 Link B.",
    ];
    assert_eq!(texts(&document), expected);
    assert_eq!(places(&document), ["1", "2"]);
}

#[test]
fn lines_that_stand_alone_are_not_joined() {
    let document = md(
        "The lid shall lock\nFans shall run\n\n**K-1** The lamp shall glow\n**K-2** The bell shall ring.\n\
        The tone shall be low.\nRationale: Potters may doze.\n",
    );
    let expected = [
        "The lid shall lock",
        "Fans shall run",
        "The lamp shall glow",
        "The bell shall ring. The tone shall be low.",
    ];
    assert_eq!(texts(&document), expected);
    assert_eq!(ids(&document)[2..], ["K-1", "K-2"]);
}

#[test]
fn a_list_stays_with_its_lead_in() {
    let document =
        md("The panel shall show:\n<!-- ask Ann -->\n1. the heat\n   * in degrees\n1. the time\n\n\
        The log shall hold:\na) each firing\nb) each fault\n\nTo do\n\n- [x] K-1: The lid shall lock.\n");
    assert_eq!(
        texts(&document),
        [
            "The panel shall show:\n1. the heat\n- in degrees\n2. the time",
            "The log shall hold:\na) each firing\nb) each fault",
            "The lid shall lock.",
        ]
    );
}

#[test]
fn tables_in_either_notation() {
    for table in [
        "| ID | Requirement |\n|--|--|\n| K-1 | The lid shall lock in &le; 2 s. |\n| K-2 | The *fan* shall run. |\n",
        "<table>\n<tr><th>ID</th><th>Requirement</th></tr>\n<tr><td>K-1</td><td>The lid shall lock in &le; 2 s.</td></tr>\n\
         <tr><td>K-2</td><td>\n\nThe *fan* shall run.\n\n</td></tr></table>\n",
    ] {
        let document = md(table);
        assert_eq!(ids(&document), ["K-1", "K-2"]);
        assert_eq!(texts(&document), ["The lid shall lock in ≤ 2 s.", "The fan shall run."]);
        assert_eq!(places(&document), ["3", "4"]);
    }
}

#[test]
fn a_stray_bar_does_not_cut_a_cell_short() {
    let document =
        md("|ID|Text|\n|-|-|\n|K-1|The lamp shall be red|green.|\n|K-2|The fan shall run.\n|K-3|\n");
    assert_eq!(texts(&document), ["The lamp shall be red|green.", "The fan shall run."]);
}

#[test]
fn markup_is_removed_but_placeholders_and_arithmetic_are_kept() {
    let document =
        md("<a id=\"k\"></a>The [**kiln**](kiln.md) shall `hold` ~~9~~ <TBD> or <MAX_LOAD> m<sup>3</sup> \
        for <time>, or 2*3*4 s.\n");
    assert_eq!(texts(&document), ["The kiln shall hold <TBD> or <MAX_LOAD> m³ for <time>, or 2*3*4 s."]);
}

#[test]
fn code_comments_and_front_matter_are_skipped() {
    let document =
        md("---\ntitle: It shall fire\n---\n```\nIt shall compile.\n```\n<!--\nIt shall hide.\n-->\n\n\
        ---\nK-1: The lid shall lock.\n\n---\n");
    assert_eq!(places(&document), ["12"]);
    let expected = [
        "1 front matter: \"title: It shall fire\"",
        "4 code: \"It shall compile.\"",
        "7 comment: \"It shall hide.\"",
    ];
    assert_eq!(skipped(&document), expected);
}

#[test]
fn openfasttrace_items() {
    let document = md(
        "# Safety\nReaders should know kilns.\n### Heat\n`feat~heat~1`\nThe kiln gets hot.\n\nNeeds: req\n\
        ### Lid\n\nreq~lid.lock~2\nStatus: draft\n\nThe lid locks:\n* Status: hot\n\nRationale:\n\nBurns hurt.\n\n\
        Covers:\n* [feat~heat~1](#heat)\nTags: lid, safety\n\n`req~glass~1`\nStatus: rejected\n\nThe lid is glass.\n\n\
        <!-- oft:off -->\n`req~sample~1`\nA sample.\n<!-- oft:on -->\n```\nreq~code~1\n```\n`req~fan~1`\nThe fan runs.\n",
    );
    assert_eq!(ids(&document), ["feat~heat~1", "req~lid.lock~2", "req~fan~1"]);
    assert_eq!(texts(&document), ["The kiln gets hot.", "The lid locks:\n- Status: hot", "The fan runs."]);
    let lid = &document.records[1];
    assert_eq!((lid.title.as_deref(), lid.section.as_deref()), (Some("Lid"), Some("Safety")));
    assert_eq!(lid.parent.as_deref(), Some("feat~heat~1"));
    let attributes: Vec<_> = lid.attributes.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(
        attributes,
        ["Status=draft", "Covers=feat~heat~1", "Tags=lid, safety", "Rationale=Burns hurt."]
    );
    let skipped = skipped(&document).join("\n");
    assert!(
        ["rejected: \"req~glass~1", "oft:off: \"req~sample~1", "outside"]
            .iter()
            .all(|it| skipped.contains(it))
    );
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\n\n", " ", "    ", "# ", "- ", "1. ", "> ", "|", "|-|-|\n", "---\n", "```", "*", "~~", "`", "é", "&", "&le;",
    ";", "<", ">", "<!--", "-->", "<table>", "<tr>", "<td>", "</table>", "<sup>", "<li>", "[^1]: ", "![", "](a)", "K-1: ",
    "req~a~1", "Covers:", "oft:off", "The lid shall lock", ".",
];

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn any_text_is_refused_or_read(fragments in vec(select(FRAGMENTS), 0..40)) {
        if let Ok(document) = try_read("spec.md", fragments.concat(), &Options::default()) {
            prop_assert!(texts(&document).iter().all(|text| !text.is_empty() && *text == text.trim()));
        }
    }
}
