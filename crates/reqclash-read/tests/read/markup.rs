//! Markup goes, and so does what it strikes out, in every format whose texts are fields.

use crate::*;

#[test]
fn every_format_with_fields_gives_the_same_plain_text() {
    for marked in [
        "The lid shall lock within ~~5~~ 8 s <!-- was 3 s -->.",
        "The <b>lid</b> shall lock within <del>5</del> <span class='new'>8</span>&nbsp;s.",
        "The :term:`lid <lids>` **shall** lock within :math:`8` s.",
        "The {term}`lid` *shall* [lock](https://example.org/lock) within ``8`` s.",
    ] {
        let files = [
            ("a.csv", format!("id,text\nK-1,\"{marked}\"\n")),
            ("a.json", format!(r#"[{{"id": "K-1", "text": "{marked}"}}]"#)),
            ("K-1.yml", format!("active: true\ntext: |\n  {marked}\n")),
            ("a.sdoc", format!("[DOCUMENT]\nTITLE: Kiln\n\n[REQUIREMENT]\nUID: K-1\nSTATEMENT: {marked}\n")),
            ("a.trlc", format!("package K\nRequirement K1 {{ text = \"{marked}\" }}\n")),
            ("a.rst", format!(".. req:: Lid\n   :id: K-1\n\n   {marked}\n")),
        ];
        for (name, content) in files {
            assert_eq!(texts(&file(name, &content)), ["The lid shall lock within 8 s."], "{name}: {marked}");
        }
    }
}

#[test]
fn jira_has_marks_of_its_own() {
    let rows = "K-1,\"h3. Lid\nThe lid *shall* lock within {color:red}2 s{color}.\"\nK-2,\"The log shall last -30- +90+ days.\n!log.png|width=9!\"\n\
        K-3,The kiln shall work from -5 °C in pre- and post-firing.\nK-5,It shall give -48 V to the DC- pin and -12 V +/- 5 %.\nK-4,-The fan shall run.-\n";
    let document = csv(format!("Issue key,Description\n{rows}"));
    assert_eq!(
        texts(&document),
        [
            "The lid shall lock within 2 s.",
            "The log shall last 90 days.",
            "The kiln shall work from -5 °C in pre- and post-firing.",
            "It shall give -48 V to the DC- pin and -12 V +/- 5 %."
        ]
    );
    assert!(skipped(&document).contains(&"4 struck out: \"30\"".to_owned()));
}

#[test]
fn what_only_looks_like_markup_stays() {
    for text in [
        "The kiln shall count to 2**8 and 3*4*5 in ~5 s to ~7 s.",
        "The panel shall show <TBD> and <name> if a < b and c > d.",
        "The log shall match **/*.log and use max_heat_now and {index}.",
        "The tool shall print -END- and take -v, +5 and {{name}}.",
    ] {
        assert_eq!(texts(&csv(format!("id,text\nK-1,\"{text}\"\n"))), [text]);
    }
}

#[test]
fn markup_that_is_not_understood_gets_a_warning() {
    let document = file("a.tex", "\\item[K1:] The lid shall lock.\n");
    assert!(document.notices[0].text.contains("LaTeX, which is not understood"));
}

#[test]
fn a_byte_that_is_not_utf_8_spoils_no_other_and_is_pointed_out() {
    let document =
        csv([&b"id,text\nK-1,It shall trip in 500 \xc2\xb5s.\n"[..], b"K-2,It shall stay below 9 \xb0C.\n"]
            .concat());
    assert_eq!(texts(&document), ["It shall trip in 500 µs.", "It shall stay below 9 °C."]);
    assert!(
        document.notices[0]
            .text
            .starts_with("line 3 is the first that is not UTF-8, and was read as windows-1252")
    );
}
