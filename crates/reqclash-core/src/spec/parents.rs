//! Settles the parents of the requirements of several files.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Requirement;
use crate::Message;

/// Sets each requirement's parent to the first of its `links` that identifies exactly one requirement, in another file.
pub(super) fn link(requirements: &mut [Requirement], links: &[Vec<String>]) {
    let mut owners = FxHashMap::default();
    for it in &*requirements {
        owners.entry(it.id.clone()).and_modify(|owner| *owner = None).or_insert(Some(it.source.clone()));
    }
    for (it, links) in requirements.iter_mut().zip(links) {
        let owner =
            |id: &String| Some((id.clone(), owners.get(id)?.clone().filter(|owner| *owner != it.source)?));
        if let Some((id, source)) = links.iter().find_map(owner) {
            (it.parent, it.parent_source) = (Some(id), Some(source));
        }
    }
}

/// The index of each requirement's parent.
pub(super) fn indices(requirements: &[Requirement]) -> Vec<Option<usize>> {
    let by_name: FxHashMap<_, _> = requirements.iter().map(|it| (&it.source, &it.id)).zip(0..).collect();
    let parent = |it: &Requirement| {
        by_name.get(&(it.parent_source.as_ref().unwrap_or(&it.source), it.parent.as_ref()?)).copied()
    };
    requirements.iter().map(parent).collect()
}

/// Drops every link of each cycle of parents, since no one of them is more wrong than the others.
/// Returns a warning for each cycle.
pub(super) fn break_cycles(requirements: &mut [Requirement]) -> Vec<Message> {
    let parents = indices(requirements);
    let mut reached_from = vec![None; parents.len()];
    let mut warnings = Vec::new();
    for start in 0..parents.len() {
        let mut path = std::iter::successors(Some(start), |&child| parents[child]);
        let Some(met) = path.find(|&at| {
            let is_known = reached_from[at].is_some();
            reached_from[at].get_or_insert(start);
            is_known
        }) else {
            continue;
        };
        if reached_from[met] != Some(start) {
            continue;
        }
        let cycle = std::iter::successors(Some(met), |&child| parents[child].filter(|&it| it != met));
        let cycle = cycle
            .sorted_by_key(|&at| (requirements[at].source.clone(), requirements[at].id.clone()))
            .collect_vec();
        for &at in &cycle {
            (requirements[at].parent, requirements[at].parent_source) = (None, None);
        }
        let (source, mut ids) =
            (&requirements[cycle[0]].source, cycle.iter().map(|&at| &requirements[at].id));
        let text = format!(
            "{source}: the parents of {} form a cycle, so none of them inherits a condition; correct one",
            ids.join(", ")
        );
        warnings.push(text.into());
    }
    warnings
}
