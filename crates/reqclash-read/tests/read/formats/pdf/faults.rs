//! Files that cannot be read, in whole or in part.

use lopdf::{EncryptionState, EncryptionVersion, Permissions};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use reqclash_read::{Limit, Problem};

use super::*;

fn problem(file: lopdf::Document) -> Problem {
    try_pdf(bytes(file)).unwrap_err().problem
}

fn one_page() -> lopdf::Document {
    plain(&[lines(72, 700, LOCK)])
}

#[test]
fn a_scan_is_recognised_even_with_a_stamp() {
    let pages = ["/Picture Do".into(), lines(72, 20, "Scanned on Monday") + "/Picture Do"];
    assert!(matches!(problem(plain(&pages)), Problem::Scan));
}

#[test]
fn pages_that_give_no_text_are_listed() {
    let document = pdf(&[lines(72, 700, LOCK), "/Picture Do".into(), String::new(), "BT (cut".into()]);
    assert_eq!(
        skipped(&document),
        [
            "page 2 picture: \"no text in it is read\"",
            "page 3 page without text: \"blank, or only a drawing\"",
            "page 4 page not read in full; export the file again: \"its drawing instructions are broken\"",
        ]
    );
}

fn encrypted(user_password: &str) -> lopdf::Document {
    let mut file = one_page();
    file.trailer.set("ID", vec![Object::string_literal("kiln"); 2]);
    let version = EncryptionVersion::V2 {
        document: &file,
        owner_password: "potter",
        user_password,
        key_length: 128,
        permissions: Permissions::PRINTABLE,
    };
    let state = EncryptionState::try_from(version).unwrap();
    file.encrypt(&state).unwrap();
    file
}

#[test]
fn only_a_password_to_open_the_file_keeps_it_from_being_read() {
    assert_eq!(ids(&try_pdf(bytes(encrypted(""))).unwrap()), ["K-1"]);
    assert!(matches!(problem(encrypted("glaze")), Problem::Protected));
}

#[test]
fn a_file_that_is_cut_short_is_damaged() {
    let whole = bytes(one_page());
    assert!(matches!(try_pdf(&whole[..whole.len() - 30]).unwrap_err().problem, Problem::Damaged { .. }));
}

#[test]
fn a_page_that_does_not_unpack_is_named() {
    let mut file = plain(&[lines(72, 700, LOCK), lines(72, 700, &"The fan shall run.\n".repeat(40))]);
    file.compress();
    let last = file.get_page_contents(file.get_pages()[&2])[0];
    file.get_object_mut(last).unwrap().as_stream_mut().unwrap().content[20..40].fill(0);
    assert_eq!(unread(&try_pdf(bytes(file)).unwrap()), ["page 2"]);
}

#[test]
fn a_page_tree_that_holds_itself_or_lacks_a_page_is_damaged() {
    for is_loop in [true, false] {
        let mut file = one_page();
        let tree = file.catalog().unwrap().get(b"Pages").unwrap().as_reference().unwrap();
        let kids = file.get_dictionary_mut(tree).unwrap().get_mut(b"Kids").unwrap().as_array_mut().unwrap();
        kids.push(if is_loop { tree } else { (99, 0) }.into());
        assert!(matches!(problem(file), Problem::Damaged { .. }));
    }
}

#[test]
fn a_form_that_draws_itself_is_read_once() {
    let file = build(&["/A Do".into()], Dictionary::new(), &[("A", &(lines(72, 700, LOCK) + "/A Do"))]);
    assert_eq!(texts(&try_pdf(bytes(file)).unwrap()), ["The lid shall lock."]);
}

#[test]
fn nested_forms_and_large_streams_exceed_the_page_limit() {
    let [a, b, c] = ["/B Do ", "/C Do ", "/D Do "].map(|call| call.repeat(100));
    let forms = build(&["/A Do".into()], Dictionary::new(), &[("A", &a), ("B", &b), ("C", &c), ("D", "")]);
    let mut large = plain(&[" ".repeat(65 << 20)]);
    large.compress();
    for file in [forms, large] {
        assert!(matches!(problem(file), Problem::LimitExceeded { limit: Limit::Page, .. }));
    }
}

#[rustfmt::skip]
const INSTRUCTIONS: &[&str] = &[
    "BT ", "ET ", "q ", "Q ", "/F 10 Tf ", "/B -90 Tf ", "/S 0 Tf ", "0 0 0 0 0 0 cm ", "99999999999.0 0 0 1 0 0 cm ",
    "0 -12 Td ", "80 0 Td ", "-80 0 Td ", "-50 Tc ", "(K-1 ) Tj ", "(- ) Tj ", "(1.) Tj ", "(It shall lock-) ' ",
    "(\\267) Tj ", "0 -40 70 60 re S ", "70 -40 200 60 re S ", "/Picture Do ", "(", "] ",
];

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn any_instructions_and_any_damage_give_records_or_a_message(
        pages in vec(vec(select(INSTRUCTIONS), 0..40), 1..4),
        damage in vec(any::<(Index, u8)>(), 0..3),
    ) {
        let pages: Vec<_> = pages.iter().map(|page| format!("/F 10 Tf {}", page.concat())).collect();
        let mut file = bytes(plain(&pages));
        for (index, byte) in damage {
            *index.get_mut(&mut file) = byte;
        }
        if let Ok(document) = try_pdf(file) {
            prop_assert!(texts(&document).iter().all(|text| !text.is_empty()));
        }
    }
}

#[test]
fn a_scanned_or_broken_page_is_unread_and_a_figure_is_not() {
    let picture = |width, height| format!("q {width} 0 0 {height} 0 0 cm /Picture Do Q");
    let document = pdf(&[
        picture(595, 842),
        lines(72, 700, LOCK),
        picture(595, 842),
        picture(300, 200),
        "BT (cut".into(),
    ]);
    assert_eq!(unread(&document), ["page 3", "page 5"]);
}

#[test]
fn a_stream_may_end_in_an_indented_keyword() {
    let mut file = bytes(plain(&[lines(72, 700, LOCK) + "  "]));
    let [length, end] = ["/Length ", "  \nendstream"]
        .map(|it| file.windows(it.len()).rposition(|bytes| bytes == it.as_bytes()).unwrap());
    let stated: usize = str::from_utf8(&file[length + 8..length + 10]).unwrap().parse().unwrap();
    file[length + 8..length + 10].copy_from_slice((stated - 2).to_string().as_bytes());
    file[end..end + 3].copy_from_slice(b"\r  ");
    assert_eq!(ids(&try_pdf(file).unwrap()), ["K-1"]);
}
