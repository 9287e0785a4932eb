//! The containers and notations that several formats are built on: zip, XML, XHTML, JSON and YAML.

pub(crate) mod archive;
pub(crate) mod tree;
pub(crate) mod xhtml;
pub(crate) mod xml;
