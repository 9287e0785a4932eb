//! Glyphs to characters and words.

use super::*;

#[track_caller]
fn shown(fonts: Dictionary, instructions: &str) -> String {
    let page = format!("BT /F 10 Tf 72 700 Td (K-1: It shall be ) Tj {instructions} ET");
    texts(&try_pdf(bytes(build(&[page], fonts, &[]))).unwrap())[0].replace("It shall be ", "")
}

#[test]
fn gaps_separate_words_and_kerning_does_not() {
    assert_eq!(shown(Dictionary::new(), "[(w) 40 (ar) -30 (m) -600 (enough)] TJ"), "warm enough");
}

#[test]
fn the_symbol_font_gives_its_signs() {
    assert_eq!(shown(Dictionary::new(), r"/S 10 Tf (\243 9 \261 1 \263 2\260) Tj"), "≤ 9 ± 1 ≥ 2°");
}

#[test]
fn an_exponent_does_not_become_more_digits() {
    assert_eq!(shown(Dictionary::new(), "(10) Tj /F 7 Tf 4 Ts (-6) Tj"), "10⁻⁶");
}

#[test]
fn ligatures_become_letters_despite_an_unknown_glyph_name() {
    let changes = vec![1.into(), "fi".into(), "f_f".into(), "kilnmark".into()];
    let font =
        dictionary! { "BaseFont" => "Courier", "Encoding" => dictionary! { "Differences" => changes } };
    assert_eq!(shown(dictionary! { "L" => font }, r"/L 10 Tf (\001red o\002) Tj"), "fired off");
}

#[test]
fn a_font_of_two_byte_codes_is_read_through_its_map() {
    let map = "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n/CMapName /Kiln def\n/CMapType 2 def\n\
        1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n1 beginbfrange\n<0001> <001A> <0061>\nendbfrange\n\
        endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend";
    let widths = dictionary! { "W" => vec![1.into(), 26.into(), 400.into()] };
    let page =
        lines(72, 700, "K-1: It shall be") + "BT /C 10 Tf 174 700 Td <0008000F> Tj 8 0 Td <0014> Tj ET";
    let mut file = build(
        &[page],
        dictionary! { "C" => dictionary! { "DescendantFonts" => vec![widths.into()], "ToUnicode" => (99, 0) } },
        &[],
    );
    file.objects.insert((99, 0), Stream::new(Dictionary::new(), map.into()).into());
    file.max_id = 99;
    assert_eq!(texts(&try_pdf(bytes(file)).unwrap()), ["It shall be hot"]);
}

#[test]
fn a_page_on_its_side_is_read_and_a_watermark_is_not() {
    let watermark = "BT /F 40 Tf 0.7 0.7 -0.7 0.7 90 690 Tm (DRAFT) Tj ET";
    let document = pdf(&[format!("0 1 -1 0 800 0 cm {} {watermark}", lines(72, 700, LOCK))]);
    assert_eq!(texts(&document), ["The lid shall lock."]);
    assert_eq!(skipped(&document), ["page 1 text at an angle: \"DRAFT\""]);
}

#[test]
fn a_type_1_font_may_hold_its_own_encoding() {
    let program = Stream::new(Dictionary::new(), b"/Encoding 256 array dup 11 /ff put dup 12/fi put".into());
    let font =
        dictionary! { "BaseFont" => "CMR10", "FontDescriptor" => dictionary! { "FontFile" => (90, 0) } };
    let mut file = build(
        &[r"BT /L 10 Tf 72 700 Td (K-1: It shall be \014red o\013.) Tj ET".into()],
        dictionary! { "L" => font },
        &[],
    );
    file.objects.insert((90, 0), program.into());
    file.max_id = 90;
    assert_eq!(texts(&try_pdf(bytes(file)).unwrap()), ["It shall be fired off."]);
}
