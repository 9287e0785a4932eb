//! Gherkin's `.feature` files. Each scenario is a requirement: one sentence of all its steps.

use gherkin::{Feature, GherkinEnv, Scenario, Step, StepType};
use itertools::Itertools;

use crate::parsed::{Entry, Parsed};
use crate::prose::tables;
use crate::table::Row;
use crate::text::{label, wording};
use crate::{Limit, Place, Problem, SkipKind, limit};

pub(crate) fn read(text: &str) -> Result<Parsed, Problem> {
    let feature = Feature::parse(format!("{text}\n"), GherkinEnv::default())
        .map_err(|error| Problem::damaged("Gherkin", error))?;
    let mut reader = Reader {
        parsed: Parsed { renames_repeated_ids: true, ..Parsed::default() },
        budget: limit::UNPACKED_BYTES,
    };
    let shared = feature.background.iter().flat_map(|it| &it.steps);
    reader.heading(feature.position.line, &feature.name, feature.description.as_deref());
    reader.scenarios(&feature.scenarios, &shared.clone().collect_vec(), &feature.name)?;
    for rule in &feature.rules {
        let shared = shared.clone().chain(rule.background.iter().flat_map(|it| &it.steps));
        reader.heading(rule.position.line, &rule.name, rule.description.as_deref());
        reader.scenarios(&rule.scenarios, &shared.collect_vec(), &rule.name)?;
    }
    Ok(reader.parsed)
}

struct Reader {
    parsed: Parsed,
    /// How many more bytes of text may be made, since each example repeats its outline.
    budget: u64,
}

impl Reader {
    /// The name of a feature or a rule, and its description, may state a requirement too.
    fn heading(&mut self, line: usize, name: &str, description: Option<&str>) {
        for text in [name].into_iter().chain(description).map(|text| text.split_whitespace().join(" ")) {
            match wording::is_requirement(&text) {
                true => self.parsed.entries.push(Entry::new(Place::Line(line as u64), &text)),
                false => self.parsed.skip(Place::Line(line as u64), "heading", &text),
            }
        }
    }

    /// An outline gives a requirement for each row of its examples.
    fn scenarios(
        &mut self,
        scenarios: &[Scenario],
        background: &[&Step],
        section: &str,
    ) -> Result<(), Limit> {
        for scenario in scenarios {
            let place = Place::Line(scenario.position.line as u64);
            if scenario.steps.is_empty() {
                self.parsed.skip_as(SkipKind::NoRequirement, place, "scenario without steps", &scenario.name);
                continue;
            }
            let outline = sentence(background.iter().copied().chain(&scenario.steps), &place);
            let tables = scenario.examples.iter().filter_map(|it| it.table.as_ref()?.rows.split_first());
            let examples = tables
                .flat_map(|(names, rows)| rows.iter().map(|row| names.iter().zip(row).collect_vec()))
                .collect_vec();
            for values in if examples.is_empty() { vec![Vec::new()] } else { examples } {
                let fill = |text: String, (name, value): &(&String, &String)| {
                    text.replace(&format!("<{name}>"), value)
                };
                let text = values.iter().fold(outline.clone(), fill);
                self.budget = self.budget.checked_sub(text.len() as u64).ok_or(Limit::UnpackedSize)?;
                self.parsed.entries.push(Entry {
                    id: (scenario
                        .tags
                        .iter()
                        .map(String::as_str)
                        .chain(label::leading_id(&scenario.name).map(|(id, _)| id)))
                    .find(|it| label::is_name_of_requirement(it))
                    .map(str::to_owned),
                    title: Some(scenario.name.clone()).filter(|name| !name.is_empty()),
                    section: Some(crate::table::shortened(section).to_owned())
                        .filter(|name| !name.is_empty()),
                    attributes: scenario.tags.iter().map(|tag| ("tags".to_owned(), tag.clone())).collect(),
                    ..Entry::new(place.clone(), &text)
                });
            }
        }
        Ok(())
    }
}

/// "Given a and b, when c, then d."
fn sentence<'s>(steps: impl Iterator<Item = &'s Step>, place: &Place) -> String {
    let (mut text, mut lists, mut last) = (String::new(), String::new(), None);
    for step in steps {
        let keyword = match step.ty {
            StepType::Given => "Given",
            StepType::When => "When",
            StepType::Then => "Then",
        };
        text += &match last.replace(step.ty) {
            None => format!("{keyword} "),
            Some(last) if last == step.ty => " and ".to_owned(),
            Some(_) => format!(", {} ", keyword.to_lowercase()),
        };
        text += step.value.trim_end_matches(['.', ',', ':', ' ']);
        text.extend(
            step.docstring.iter().map(|words| format!(" \"{}\"", words.split_whitespace().join(" "))),
        );
        let rows = step
            .table
            .iter()
            .flat_map(|it| &it.rows)
            .map(|cells| Row { place: place.clone(), cells: cells.clone() });
        lists.extend(tables::as_list(&rows.collect_vec()));
    }
    format!("{text}.{lists}")
}
