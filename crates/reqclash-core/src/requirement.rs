//! A requirement as its file states it.

use std::sync::Arc;

/// One requirement, with what surrounds it in its file.
#[derive(Clone, Debug)]
pub struct Requirement {
    /// Unique within its source.
    pub id: String,
    /// The text as written.
    pub text: String,
    /// A short name.
    pub title: Option<String>,
    /// The heading that it stands under.
    pub section: Option<String>,
    /// The id of the requirement that it refines.
    pub parent: Option<String>,
    /// The file of that requirement, if it is another.
    pub parent_source: Option<Arc<str>>,
    /// Its other columns or fields. A name may be repeated.
    pub attributes: Vec<(String, String)>,
    /// The file, as the user named it.
    pub source: Arc<str>,
    /// The file and the place in it: `spec.csv:12`.
    pub location: String,
}

impl Requirement {
    /// A requirement that comes from no file.
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        let id = id.into();
        Self {
            location: id.clone(),
            id,
            text: text.into(),
            title: None,
            section: None,
            parent: None,
            parent_source: None,
            attributes: Vec::new(),
            source: "".into(),
        }
    }
}
