//! Bad input gets a message with the file, the place and the remedy.

use crate::*;

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, parts: &[&str]) {
    assert_says(try_read(name, content, &Options::default()), &[&[name], parts].concat());
}

#[track_caller]
fn assert_needs_text_column(name: &str, content: impl AsRef<[u8]>, parts: &[&str]) {
    assert_suggests(try_read(name, content, &Options::default()), OptionName::TextColumn, parts);
}

#[test]
fn a_missing_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(read(&folder.path().join("gone.csv"), &Options::default()), &["gone.csv: no such file"]);
}

#[test]
fn binary_files_and_other_formats() {
    assert_refused("a.csv", b"PK\x03\x04\x14\0\0\0\x08\0\xff\xfe\x91", &["binary"]);
    assert_refused("a.txt", [0; 64], &["binary"]);
    assert_refused("a.DOC", "The lid shall lock.", &["legacy Word", "save as .docx"]);
    assert_refused("a", "{\\rtf1 The lid shall lock.}", &["RTF", "save as .docx"]);
    assert_refused("a.xls", "<html><table>", &["web page", "as CSV"]);
}

#[test]
fn nothing_to_check() {
    for content in ["", " \n", ",,\n", "id,text\n", "id,text\n1,\n", "clay,mass\nred,3\n"] {
        assert_refused("a.csv", content, &["no requirement found"]);
    }
    assert_refused("a.txt", "Kilns are hot.\n", &["no requirement found", "shall"]);
}

#[test]
fn titles_are_not_read_in_place_of_missing_texts() {
    for (first, second) in [
        ("Lid", "Fan speed"),
        ("Lid", "Fan speed when hot"),
        ("Locking of the lid", "Return to idle on power loss"),
    ] {
        for name in ["title", "Summary", "Feature"] {
            let file = format!("id,{name},text\nK-1,{first},\nK-2,{second}, \n");
            assert_needs_text_column(
                "a.csv",
                file,
                &["3 \"text\", is empty", "name the column that holds the texts"],
            );
            let file = format!("id,{name}\nK-1,{first}\nK-2,{second}\n");
            assert_needs_text_column("a.csv", file, &["sentences"]);
        }
        let file = format!("id\ttitle\nK-1\t{first}\nK-2\t{second}\n");
        assert_needs_text_column("a.tsv", file, &["2 \"title\" holds titles"]);
    }
}

#[test]
fn a_stray_nul() {
    for line_end in ["\n", "\r\n", "\r"] {
        let file = ["id,text", "1,The lid shall lock.", "2,The fan shall run.\0", ""].join(line_end);
        assert_refused("a.csv", &file, &[":3:", "NUL"]);
        let wide: Vec<_> = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_refused("a.csv", wide, &[":3:", "NUL"]);
    }
    assert_refused("a.txt", "K1: Round lid\0", &[":1:", "NUL"]);
}

#[test]
fn two_equally_good_text_columns() {
    let file = "id,Old text,New text\n1,The lid shall lock.,The lid shall latch.\n";
    assert_needs_text_column("a.csv", file, &["2 \"Old text\"", "3 \"New text\"", "choose the text column"]);
    let file = "id,Text,Text\n1,The lid shall lock.,The lid shall latch.\n";
    assert_says(try_read("a.csv", file, &columns(None, Some("text"))), &["2 \"Text\" and 3 \"Text\""]);
}

#[test]
fn an_unknown_column() {
    for wanted in ["nope", "0", "3"] {
        let result = try_read("a.csv", "id,text\n1,The lid shall lock.\n", &columns(Some(wanted), None));
        assert_suggests(
            result,
            OptionName::IdColumn,
            &[wanted, "choose the id column", "1 \"id\", 2 \"text\""],
        );
    }
}

#[test]
fn a_repeated_id() {
    let result =
        try_read("a.csv", "id,text\nK1,Lid locks\nK2,Fan runs\nK1,Lamp glows\n", &Options::default());
    assert_suggests(result, OptionName::IdColumn, &["a.csv:4:", "\"K1\"", "line 2 and line 4"]);
}

#[test]
fn a_bad_pattern_of_files_to_exclude() {
    let options = Options { exclude: vec!["[z-a]".into()], ..Options::default() };
    assert_suggests(try_read("a.csv", "", &options), OptionName::Exclude, &["[z-a]", ".gitignore"]);
}

#[test]
fn a_problem_that_no_option_solves_suggests_none() {
    assert_eq!(try_read("a.csv", "", &Options::default()).unwrap_err().options(), []);
}

#[test]
fn an_unclosed_quote() {
    assert_refused("a.csv", "id,text\n1,\"The lid shall lock.\n2,The fan shall run.\n", &[":2:", "quote"]);
    assert_refused(
        "a.csv",
        "id,text\n1,Lid\n2,\"The lid shall lock.\n3,\"The fan shall run.\"\n",
        &[":3:", "quote"],
    );
}

#[test]
fn a_row_whose_text_cannot_be_told_from_the_next_cell() {
    assert_refused(
        "a.csv",
        "id,text,status\n1,When hot, the lid shall lock.,Draft\n",
        &[":2:", "4 cells", "quotes"],
    );
}
