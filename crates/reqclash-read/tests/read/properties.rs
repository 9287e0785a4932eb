//! What holds for any input.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::*;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "\n", "\n", "\n", "\r", " ", " ", ",", ";", "\t", "\"", ":", ".", "- ", "# ", "===", "[", ")", "é", "•", "\u{a0}",
    "id", "text", "parent", "K-1", "K-1.1", "1", "2. ", "a) ", "It ", "Lid", "The lid shall lock", "sep=",
];

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn what_a_csv_writer_wrote_is_read_back(
        cells in vec("[a-zé][a-z ,;\t\n\"]{0,30}[.\"]", 1..8),
        delimiter in select(b",;\t".as_slice()),
    ) {
        let mut writer = ::csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["id", "text", "status"]).unwrap();
        for (row, cell) in cells.iter().enumerate() {
            writer.write_record([&format!("K-{row}"), cell, "open"]).unwrap();
        }
        let document = crate::csv(writer.into_inner().unwrap());
        prop_assert_eq!(texts(&document), cells);
    }

    #[test]
    fn wrapping_does_not_change_a_requirement(width in 20..90_usize) {
        let text = "When the lid opens during a firing, the controller shall cut the power to every element \
            within 0.5 s and sound the buzzer until the potter confirms.";
        let mut wrapped = String::from("K-1:");
        for word in text.split(' ') {
            let column = wrapped.len() - wrapped.rfind('\n').unwrap_or(0);
            wrapped.extend([if column + word.len() > width { "\n" } else { " " }, word]);
        }
        let document = txt(&wrapped);
        prop_assert_eq!(texts(&document), [text]);
    }

    #[test]
    fn any_text_is_refused_or_gives_valid_records(
        fragments in vec(select(FRAGMENTS), 0..40),
        name in select(["a.csv", "a.txt"].as_slice()),
    ) {
        if let Ok(document) = try_read(name, fragments.concat(), &Options::default()) {
            let unique: HashSet<_> = ids(&document).into_iter().collect();
            prop_assert_eq!(unique.len(), document.records.len());
            prop_assert!(texts(&document).iter().all(|text| !text.is_empty() && *text == text.trim()));
            prop_assert!(parents(&document).into_iter().flatten().all(|parent| unique.contains(parent)));
        }
    }
}

const SENTENCES: &[&str] = &[
    "When a peer sends a frame that is larger than the agreed window, the relay MUST NOT forward the frame to the Kiln Master.",
    "The Token field is REQUIRED.",
    "If the lid opens during a firing, the Heat Controller SHALL cut the power within 0.5 s, and SHALL NOT restore it.",
    "A relay MAY close an idle session after 30 seconds, e.g. to save power.",
    "The fan shall run at 2.5 m/s while the Main Chamber is above 80 °C and the Vent is open.",
    "Each log entry must hold the date, the cone and the name of the potter.",
];

/// The paragraphs as an RFC would print them.
fn printed(paragraphs: &[String], width: usize, page_length: usize) -> String {
    let mut lines = Vec::<String>::new();
    for paragraph in paragraphs {
        lines.push("  ".into());
        for word in paragraph.split(' ') {
            if lines.last().is_some_and(|line| line.chars().count() + 1 + word.chars().count() > width) {
                lines.push("  ".into());
            }
            lines.last_mut().unwrap().extend([" ", word]);
        }
        lines.push(String::new());
    }
    let page = |(lines, number): (&[String], usize)| {
        let header =
            if number > 1 { "RFC 9999              Kiln Relay              March 2031\n\n\n" } else { "" };
        format!(
            "{header}{}\n\n\nPotters              Standards Track              [Page {number}]\n\x0c\n",
            lines.join("\n")
        )
    };
    lines.chunks(page_length).zip(1..).map(page).collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn rewrapping_and_paginating_change_no_requirement(
        paragraphs in vec(vec(select(SENTENCES), 1..4), 3..8),
        has_ids: bool,
        width in 40..100_usize,
        page_length in 3..30_usize,
    ) {
        // A text shows that it is wrapped only if some of its sentences are.
        let paragraphs = [paragraphs, vec![SENTENCES.to_vec()]].concat();
        let paragraph = |(sentences, number): (&Vec<&str>, usize)| {
            format!("{}{}", if has_ids { format!("K-{number}: ") } else { String::new() }, sentences.join(" "))
        };
        let texts: Vec<_> = paragraphs.iter().zip(1..).map(paragraph).collect();
        let expected = if has_ids { texts.clone() } else { paragraphs.concat().into_iter().map(str::to_owned).collect() };
        let printed = printed(&texts, width, page_length);
        prop_assert_eq!(listed(&txt(&printed)), expected, "{}", printed);
    }
}
