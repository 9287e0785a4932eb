//! How an embedding model turns a row for each token into one vector, as its sentence-transformers
//! files describe it.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::files::{MODULES, POOLING};
use crate::matrix::add;
use crate::{Error, ModelFiles};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pooling {
    Mean,
    FirstToken,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class: String,
}

impl Module {
    fn name(&self) -> &str {
        self.class.rsplit_once('.').map_or(&self.class, |(_, name)| name)
    }
}

impl Pooling {
    /// A model with no sentence-transformers files is pooled by the mean, as that library does.
    pub(crate) fn of(files: &ModelFiles) -> Result<Self, Error> {
        let modules: Vec<Module> = files.optional_json(MODULES)?.unwrap_or_default();
        let is_known = |module: &&Module| matches!(module.name(), "Transformer" | "Pooling" | "Normalize");
        if let Some(module) = modules.iter().find(|module| !is_known(module)) {
            let found = format!("a `{}` module", module.name());
            return Err(files.unsupported(found, "`Transformer`, `Pooling` and `Normalize`"));
        }
        let Some(config) = files.optional_json(POOLING)? else {
            if modules.iter().any(|module| module.name() == "Pooling") {
                return Err(Error::MissingFile { model: files.name().to_owned(), file: POOLING.to_owned() });
            }
            return Ok(Self::Mean);
        };
        match modes(&config).as_slice() {
            ["mean" | "mean_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::FirstToken),
            other => Err(files.unsupported(format!("the pooling {other:?}"), "`mean` or `cls`")),
        }
    }

    /// Pools the `rows` of one sequence.
    pub(crate) fn apply(self, rows: &[f32], width: usize) -> Vec<f32> {
        match self {
            Self::FirstToken => rows[..width].to_vec(),
            Self::Mean => {
                let mut sum = vec![0.0; width];
                rows.chunks_exact(width).for_each(|row| add(&mut sum, row));
                let count = (rows.len() / width) as f32;
                sum.into_iter().map(|value| value / count).collect()
            }
        }
    }
}

/// Newer files name the mode; older ones have a flag for each.
fn modes(config: &Map<String, Value>) -> Vec<&str> {
    if let Some(mode) = config.get("pooling_mode").and_then(Value::as_str) {
        return vec![mode];
    }
    let chosen = config.iter().filter(|(_, value)| value.as_bool() == Some(true));
    chosen.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect()
}
