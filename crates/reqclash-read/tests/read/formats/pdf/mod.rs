//! PDF files, built here from drawing instructions. The type is 10-point Courier: 6 points a glyph.

mod faults;
mod glyphs;
mod layout;

use lopdf::{Dictionary, Object, Stream, dictionary};

use crate::*;

const LOCK: &str = "K-1: The lid shall lock.";

/// A page for each content. `F` is the text font, `B` its bold, `S` Symbol and `Picture` an image.
fn build(pages: &[String], fonts: Dictionary, forms: &[(&str, &str)]) -> lopdf::Document {
    let mut file = lopdf::Document::with_version("1.5");
    let font = |name: &str| dictionary! { "Subtype" => "Type1", "BaseFont" => name, "Encoding" => "WinAnsiEncoding" };
    let mut all_fonts =
        dictionary! { "F" => font("Courier"), "B" => font("Courier-Bold"), "S" => font("Symbol") };
    all_fonts.extend(&fonts);
    let mut objects = Dictionary::new();
    objects.set("Picture", file.add_object(Stream::new(dictionary! { "Subtype" => "Image" }, vec![0])));
    for &(name, content) in forms {
        objects.set(name, file.add_object(Stream::new(dictionary! { "Subtype" => "Form" }, content.into())));
    }
    let mut page = |content: &String| {
        let content = file.add_object(Stream::new(Dictionary::new(), content.clone().into()));
        Object::from(file.add_object(dictionary! { "Type" => "Page", "Contents" => content }))
    };
    let kids: Vec<_> = pages.iter().map(&mut page).collect();
    let resources = dictionary! { "Font" => all_fonts, "XObject" => objects };
    let tree = file.add_object(dictionary! { "Type" => "Pages", "Kids" => kids, "Resources" => resources });
    let root = file.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    file.trailer.set("Root", root);
    file
}

fn plain(pages: &[String]) -> lopdf::Document {
    build(pages, Dictionary::new(), &[])
}

fn bytes(mut file: lopdf::Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}

fn try_pdf(bytes: impl AsRef<[u8]>) -> Result<Document, Error> {
    try_read("spec.pdf", bytes, &Options::default())
}

#[track_caller]
fn pdf(pages: &[String]) -> Document {
    try_pdf(bytes(plain(pages))).unwrap()
}

/// Lines 12 points apart, the first with its baseline at `y`.
fn lines(x: u32, y: u32, text: &str) -> String {
    let shown: String = text.lines().flat_map(|line| ["(", line, ") '\n"]).collect();
    format!("BT /F 10 Tf 12 TL {x} {} Td {shown} ET\n", y + 12)
}

fn bold(x: u32, y: u32, text: &str) -> String {
    lines(x, y, text).replace("/F", "/B")
}
