//! What is particular to each file format.

mod asciidoc;
mod delimited;
mod docx;
mod doorstop;
mod gherkin;
mod json;
mod markdown;
mod needs;
mod pdf;
mod plain_text;
mod reqif;
mod rst;
mod strictdoc;
mod trlc;
mod workbook;
