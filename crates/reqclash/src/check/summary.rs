//! The settings that a report records, so that a reader can repeat the check.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Check;
use crate::Rows;

impl Check {
    /// Those that bear on the findings, by the names of their flags.
    pub(super) fn summary(&self) -> BTreeMap<String, String> {
        let (settings, graph, reading) = (&self.settings, self.settings.graph, &self.reading);
        let uses_graph = settings.retrieval.has_graph();
        let of_graph = |value: String| uses_graph.then_some(value);
        let list = |items: &[String]| Some(items.join(", ")).filter(|it| !it.is_empty());
        let slm = self.language_model.as_ref().map(|model| &model.0);
        let all = [
            ("retriever", Some(self.retriever.to_string())),
            ("k", settings.neighbours.map(|k| k.to_string())),
            ("alpha", of_graph(graph.alpha.to_string())),
            ("beta", of_graph(graph.beta.to_string())),
            ("gamma", of_graph(graph.gamma.to_string())),
            ("hops", of_graph(graph.hops.to_string())),
            ("weighting", of_graph(graph.weighting.to_string())),
            ("judge", Some(settings.judge.to_string())),
            ("min-confidence", Some(settings.min_confidence.to_string())),
            ("budget", self.budget.map(|budget| budget.to_string())),
            ("prompt", slm.map(|it| it.prompt.to_string())),
            ("prompt-file", slm.and_then(|it| Some(it.prompt_file.as_ref()?.display().to_string()))),
            ("prompt-frames", slm.map(|it| it.with_frames.to_string())),
            ("votes", slm.map(|it| it.votes.to_string())),
            ("id-column", reading.id_column.clone()),
            ("text-column", reading.text_column.clone()),
            ("sheet", list(&reading.sheets)),
            ("rows", (reading.rows != Rows::Auto).then(|| reading.rows.to_string())),
            ("exclude", list(&reading.exclude)),
            ("where", list(&self.selection.filters.iter().map(ToString::to_string).collect_vec())),
            ("group-by", self.selection.group_by.clone()),
            ("glossary", self.glossary.as_ref().map(|path| path.display().to_string())),
            ("decisions", self.decisions.as_ref().map(|it| it.path().display().to_string())),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}
