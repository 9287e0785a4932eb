//! Lines to paragraphs, lists, tables and columns.

use proptest::prelude::*;

use super::*;

#[test]
fn a_split_word_is_joined_and_a_real_hyphen_kept() {
    let text = "K-1: The kiln shall log its tempera-\nture and the result of its self-\ntest, as in section\n4.2 of the manual.";
    assert_eq!(
        texts(&pdf(&[lines(72, 700, text)])),
        [
            "The kiln shall log its temperature and the result of its self-test, as in section 4.2 of the manual."
        ]
    );
}

#[test]
fn a_sentence_continues_past_footer_and_header() {
    let page = |number, body: String| {
        lines(72, 780, "Kiln manual") + &body + &lines(72, 40, &format!("Issue C, sheet {number}"))
    };
    let document = pdf(&[
        page(1, lines(72, 100, "The fan shall run for as long as the")),
        page(2, lines(72, 700, "elements glow. The lid shall lock.")),
    ]);
    assert_eq!(
        texts(&document),
        ["The fan shall run for as long as the elements glow.", "The lid shall lock."]
    );
    assert_eq!(places(&document), ["page 1", "page 2"]);
    assert!(skipped(&document).contains(&"page 2 page header or footer: \"Issue C, sheet 2\"".into()));
}

#[test]
fn requirements_that_fill_a_page_each_are_no_header() {
    let pages = [1, 2, 3].map(|number| lines(72, 700, &format!("K-{number}: The lid shall lock.")));
    assert_eq!(ids(&pdf(&pages)), ["K-1", "K-2", "K-3"]);
}

#[test]
fn the_contents_are_left_out_and_headings_give_sections() {
    let document = pdf(&[
        lines(72, 700, "Contents\n\n2.1 What the lid must do ........ 2"),
        bold(72, 700, "2.1 Lid") + &lines(72, 688, "The lid shall lock during a firing."),
    ]);
    assert_eq!(sections(&document), [Some("2.1 Lid")]);
}

#[test]
fn ids_in_the_margin_label_the_text_beside_them() {
    let text = "The lid shall lock when the kiln is hot.\nA lamp shows this.\nThe fan shall run.";
    let document = pdf(&[lines(72, 700, "3.1.1\n\n3.1.2") + &lines(140, 700, text)]);
    assert_eq!(ids(&document), ["3.1.1", "3.1.2"]);
    assert_eq!(texts(&document)[0], "The lid shall lock when the kiln is hot. A lamp shows this.");
}

#[test]
fn a_list_stays_with_its_lead_in() {
    let bullets = "BT /S 10 Tf 80 688 Td (\\267) Tj 0 -12 Td (\\267) Tj ET\n";
    let document =
        pdf(&[lines(72, 700, "K-1: The log shall hold:") + bullets + &lines(98, 688, "the time\nthe cone")]);
    assert_eq!(texts(&document), ["The log shall hold:\n- the time\n- the cone"]);
}

fn grid(ys: &[u32]) -> String {
    let horizontals = ys.iter().map(|y| format!("70 {y} 330 0.5 re f\n"));
    let verticals = [70, 130, 400].map(|x| format!("{x} {} m {x} {} l S\n", ys[0], ys[ys.len() - 1]));
    horizontals.chain(verticals).collect()
}

#[test]
fn a_ruled_table_continues_under_its_repeated_header() {
    let header = lines(75, 700, "ID") + &lines(135, 700, "Requirement");
    let first = lines(75, 668, "K-1")
        + &lines(
            135,
            680,
            "The lid shall lock whenever the kiln\nis hotter than the limit that the\npotter has set, and shall stay",
        );
    let second = lines(135, 680, "locked.\n\nThe fan shall run.") + &lines(75, 656, "K-2");
    let document =
        pdf(&[grid(&[712, 694, 650]) + &header + &first, grid(&[712, 694, 672, 650]) + &header + &second]);
    assert_eq!(ids(&document), ["K-1", "K-2"]);
    assert!(texts(&document)[0].ends_with("has set, and shall stay locked."));
}

#[test]
fn a_third_column_without_borders_stays_out_of_the_text() {
    let document = pdf(&[lines(72, 700, "ID\nK-1\n\nK-2")
        + &lines(130, 700, "Requirement\nThe lid shall lock while\nthe kiln is hot.\nThe fan shall run.")
        + &lines(320, 700, "Priority\nHigh\n\nLow")]);
    assert_eq!(texts(&document), ["The lid shall lock while the kiln is hot.", "The fan shall run."]);
}

#[test]
fn two_columns_are_read_one_after_the_other() {
    let left = "The lid shall lock as soon as\nthe kiln is too hot to touch.\nThe fan shall run for as long";
    let right = "as any of the elements glows.\nThe lamp shall be lit for all\nthe time that the fan is run.";
    assert_eq!(
        texts(&pdf(&[lines(72, 700, left) + &lines(270, 700, right)]))[1],
        "The fan shall run for as long as any of the elements glows."
    );
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn neither_wrapping_nor_a_page_break_changes_a_requirement(width in 30..80_usize, first_page in 1..3_usize) {
        let text = "When the lid opens during a firing, the Kiln Controller shall cut the power to every element \
            within 0.5 s and sound the buzzer at 2 kHz until the potter confirms that all is well again.";
        let mut wrapped = vec![String::from("K-1:")];
        for word in text.split(' ') {
            match wrapped.last_mut().filter(|line| line.len() + word.len() < width) {
                Some(line) => line.extend([" ", word]),
                None => wrapped.push(word.into()),
            }
        }
        let pages = <[_; 2]>::from(wrapped.split_at(first_page)).map(|page| lines(72, 700, &page.join("\n")));
        let document = pdf(&pages);
        prop_assert_eq!(texts(&document), [text]);
    }
}

#[test]
fn a_bold_header_without_a_rule_below_it_is_not_part_of_the_first_row() {
    let page = bold(72, 700, "ID")
        + &bold(150, 700, "Requirement")
        + &lines(72, 686, "K-1")
        + &lines(150, 686, "The lid shall lock.");
    assert_eq!(listed(&pdf(&[page + "68 680 78 34 re S 146 680 200 34 re S"])), [LOCK]);
}

#[test]
fn the_nested_numbers_of_lists_that_each_count_from_one_are_no_ids() {
    let list = |y, thing| {
        lines(72, y, &format!("1. The {thing} shall show"))
            + &lines(90, y - 12, "1.1. The heat\n1.2. The time")
    };
    let document = pdf(&[list(700, "panel") + &list(600, "log") + &list(500, "app")]);
    assert_eq!(listed(&document)[1], "The log shall show\n- The heat\n- The time");
}
