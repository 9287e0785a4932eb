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
