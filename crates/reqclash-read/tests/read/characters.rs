//! Texts that look alike read alike, in every format.

use crate::*;

#[track_caller]
fn assert_reads_as(written: &str, plain: &str) {
    let both = |text: &str| [csv(format!("text\n{text}\n")), txt(text)];
    assert_eq!(both(written), both(plain));
    assert_eq!(both(written).each_ref().map(texts), [[plain]; 2]);
}

#[test]
fn decomposed_letters_are_composed() {
    assert_reads_as(
        "The cafe\u{301} shall show \u{1112}\u{1161}\u{11ab}.",
        "The caf\u{e9} shall show \u{d55c}.",
    );
    assert_reads_as("The cafe\u{200b}\u{301} shall open.", "The caf\u{e9} shall open.");
}

#[test]
fn no_break_spaces_are_spaces() {
    assert_reads_as(
        "The\u{a0}kiln shall hold 900\u{202f}°C for\u{2007}2 h.",
        "The kiln shall hold 900 °C for 2 h.",
    );
    assert_eq!(txt("K1\u{a0}-\u{a0}Round lid"), txt("K1 - Round lid"));
}

#[test]
fn invisible_characters_are_dropped() {
    assert_reads_as("The \u{feff}con\u{ad}troller sh\u{200b}all lo\u{2060}ck.", "The controller shall lock.");
    assert_eq!(ids(&txt("\u{feff}K-1: Round lid\n\u{feff}K-2: Quiet fan\n")), ["K-1", "K-2"]);
}

#[test]
fn symbols_and_joiners_are_kept() {
    let text = "The 6 m² panel shall show 5 ℃, 40 µm and 👨\u{200d}🔧.";
    assert_reads_as(text, text);
}

#[test]
fn a_column_is_found_in_either_form_of_its_name() {
    let names = ["Libell\u{e9}", "Libelle\u{301}"];
    for (written, wanted) in [(names[0], names[1]), (names[1], names[0])] {
        let file = format!("N{written},{written}\nA,Round lid\n");
        let options = columns(Some(&format!("N{wanted}")), Some(wanted));
        let document = try_read("spec.csv", file, &options).unwrap();
        assert_eq!((ids(&document), texts(&document)), (vec!["A"], vec!["Round lid"]));
    }
}
