//! What is particular to each file format.

mod delimited;
mod docx;
mod doorstop;
mod json;
mod markdown;
mod pdf;
mod plain_text;
mod reqif;
mod strictdoc;
mod workbook;
