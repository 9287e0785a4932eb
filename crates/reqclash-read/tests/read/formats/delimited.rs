//! CSV and TSV as spreadsheets, trackers and people write them.

use crate::*;

#[test]
fn every_delimiter_line_end_and_encoding_reads_alike() {
    let text = "The kiln shall hold 900 °C, ±5 °C; “always”.";
    for (delimiter, line_end) in [(",", "\n"), (";", "\r\n"), ("\t", "\r")] {
        let file = format!("ID{delimiter}TEXT{line_end}{line_end}K-1{delimiter}\"{text}\"{line_end}");
        let marked = format!("\u{feff}{file}");
        for bytes in [
            file.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            file.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding_rs::WINDOWS_1252.encode(&file).0.into_owned(),
        ] {
            let document = csv(bytes);
            assert_eq!((ids(&document), texts(&document)), (vec!["K-1"], vec![text]));
            assert_eq!(places(&document), ["3"]);
        }
    }
}

#[test]
fn every_row_is_a_requirement_or_is_listed() {
    let document = csv("Kiln specification,,\nAuthor,Pottery team,\n,,\nId,Requirement,Status\n\
        K-1,\"The kiln shall log:\r\n- heat\r\n- time\",Draft\nK-2,,Draft\nK-3\n,,\nId,Requirement,Status\nK-4,Round lid\n");
    assert_eq!(texts(&document), ["The kiln shall log:\n- heat\n- time", "Round lid"]);
    assert_eq!(places(&document), ["5", "12"]);
    assert_eq!(
        skipped(&document),
        [
            r#"1 title above the table: "Kiln specification""#,
            r#"2 title above the table: "Author | Pottery team""#,
            r#"8 row without text: "K-2 | Draft""#,
            r#"9 row without text: "K-3""#,
            r#"11 repeats the header: "Id | Requirement | Status""#,
        ]
    );
}

#[test]
fn a_tracker_export_gives_id_title_text_and_parent() {
    let document =
        csv("Summary,Issue key,Issue id,Parent id,Labels,Labels,Description,Custom field (Rationale)\n\
        Venting,KLN-1,501,,a,b,The kiln shall vent fumes.,Fumes must not reach the potter.\n\
        KLN-2,KLN-2,502,501,a,,The vent shall open slowly.,A draught will crack the glaze.\n");
    assert_eq!(ids(&document), ["KLN-1", "KLN-2"]);
    assert_eq!(texts(&document), ["The kiln shall vent fumes.", "The vent shall open slowly."]);
    assert_eq!(parents(&document), [None, Some("KLN-1")]);
    assert_eq!(document.records[0].title.as_deref(), Some("Venting"));
    assert_eq!(document.records[1].title, None);
}

#[test]
fn the_contents_of_a_column_outweigh_its_name() {
    let document =
        csv("Requirement,Summary,Description,MoSCoW\nK-1,The lid shall lock.,Asked for by the school,Must\n");
    assert_eq!((ids(&document), texts(&document)), (vec!["K-1"], vec!["The lid shall lock."]));
}

#[test]
fn a_title_column_is_the_text_if_it_holds_sentences_or_is_chosen() {
    for text in
        ["Lid must lock", "Lid locks when hot.", "The lid locks when hot", "Potters can vent the kiln"]
    {
        for header in ["id,title", "Issue key,Summary", "Issue key,Summary,Description"] {
            assert_eq!(texts(&csv(format!("{header}\nK-1,{text}\n"))), [text]);
        }
    }
    let document = try_read("spec.csv", "id,title,text\nK-1,Lid,\n", &columns(None, Some("title"))).unwrap();
    assert_eq!(texts(&document), ["Lid"]);
}

#[test]
fn a_table_needs_no_header() {
    let document =
        csv("K-1;Requirement;When hot, the lid shall lock.\nK-2;Requirement;When cold, it shall open.\n");
    assert_eq!(ids(&document), ["K-1", "K-2"]);
    assert_eq!(texts(&document), ["When hot, the lid shall lock.", "When cold, it shall open."]);
}

#[test]
fn a_header_of_unknown_names_is_listed_as_a_guess() {
    let document = csv("Kennung;Inhalt\nK-1;The lid shall lock.\n");
    assert_eq!(ids(&document), ["K-1"]);
    assert_eq!(skipped(&document), [r#"1 taken for the header: "Kennung | Inhalt""#]);
    assert_eq!(ids(&csv("Col1,Col2\nK-1,The lid shall lock.\n")), ["K-1"]);
}

#[test]
fn unquoted_commas_do_not_cut_the_text() {
    let (hot, cold) = ("When hot, the lid shall lock.", "When cold, the lid shall open.");
    for file in [
        format!("{hot}\n{cold}\n"),
        format!("text\n{hot}\n{cold}\n"),
        format!("1,{hot}\n2,{cold}\n"),
        format!("id,text\n1,{hot}\n2,{cold}\n"),
        format!("id, text\n1, \"{hot}\"\n2,\"{cold}\""),
        format!("sep=|\nid|text\n1|{hot}\n2|{cold}\n"),
    ] {
        assert_eq!(texts(&csv(&file)), [hot, cold], "{file}");
    }
}

#[test]
fn quotes_that_belong_to_the_text_are_kept() {
    let document = csv("id\ttext\n1\t\"Fire\" shall be red.\n2\tThe shelf shall be 12\" wide.\n");
    assert_eq!(texts(&document), ["\"Fire\" shall be red.", "The shelf shall be 12\" wide."]);
}

#[test]
fn a_table_saved_as_txt_is_still_a_table() {
    assert_eq!(texts(&txt("ID\tText\tStatus\nK-1\tThe lid shall lock.\tDraft\n")), ["The lid shall lock."]);
}

#[test]
fn columns_can_be_chosen_by_name_or_number() {
    let file = "id,text,Alt,Draft\n1,The lid shall lock.,A,The lid shall latch.\n";
    for options in [columns(Some("ALT"), Some("draft")), columns(Some("3"), Some("4"))] {
        let document = try_read("spec.csv", file, &options).unwrap();
        assert_eq!((ids(&document), texts(&document)), (vec!["A"], vec!["The lid shall latch."]));
    }
}

#[test]
fn a_dotted_id_implies_the_nearest_ancestor_in_the_file() {
    let document =
        csv("id,text\nK1.2.1,Lid locks\nK1,Lid shuts\nK1.3,Lid seals\nK1.3.1,Lid holds\nK2.1,Fan runs\n");
    assert_eq!(parents(&document), [Some("K1"), None, Some("K1"), Some("K1.3"), None]);
}

#[test]
fn a_stated_parent_is_used_unless_it_is_missing() {
    let document = csv("id,text,parent\nA,Lid shuts,B\nB,Lid locks,\nA.1,Lid seals,B\nC,Fan runs,SYS-9\n");
    assert_eq!(parents(&document), [Some("B"), None, Some("B"), None]);
}

#[test]
fn a_heading_row_names_the_section_of_the_rows_below() {
    let document =
        csv("ID,Object Heading,Object Text\n1,Lid,\n2,,The lid shall lock.\n3,Fan,The fan shall run.\n");
    assert_eq!(sections(&document), [Some("Lid"), Some("Fan")]);
}

#[test]
fn generated_ids_survive_reordering_and_differ_for_copies() {
    let before = csv("text\nThe lid shall lock.\nThe fan shall run.\n");
    let after = csv("text\nThe fan shall run.\nThe lid shall lock.\nThe lid  shall lock.\n");
    let [lid, fan] = ids(&before)[..] else { panic!("{before:?}") };
    assert_eq!(ids(&after), [fan, lid, &format!("{lid}-2")]);
}
