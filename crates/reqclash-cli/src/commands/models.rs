//! `reqclash models`

use std::iter;

use clap::{Args, ValueEnum};
use itertools::Itertools;
use reqclash::Judge;
use reqclash_core::models::ModelSettings;
use reqclash_core::models::language::{PRESETS, SlmSettings};
use reqclash_infer::Hub;

use crate::args::{OutputArgs, PlainFormat};
use crate::exit::Exit;
use crate::inventory::{Inventory, Model, Role};
use crate::progress::ProgressDisplay;
use crate::{output, terminal};

#[derive(Debug, Args)]
pub(super) struct ModelsArgs {
    /// What to do with the models
    action: Action,
    /// Presets, folders, or hub names with an optional @REVISION [default: those that a check needs; for list, the presets too]
    #[arg(value_name = "MODEL")]
    models: Vec<String>,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
    #[command(flatten)]
    needs: Needs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Action {
    /// Show what is on this machine; uses no network
    List,
    /// Download what is not
    Fetch,
    /// Check each file's hash, and that the model loads and answers; uses no network
    Verify,
    /// Delete the converted weights of all other models, which are made again when needed; uses no network
    Clean,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "The check to prepare for")]
struct Needs {
    /// The model of sentence vectors: a hub name or a folder
    #[arg(long, value_name = "MODEL", default_value_t = ModelSettings::default().embedding_model)]
    embedding_model: String,
    /// The model that judges likely pairs: a hub name or a folder
    #[arg(long, value_name = "MODEL", default_value_t = ModelSettings::default().entailment_model)]
    entailment_model: String,
    /// How pairs are judged
    #[arg(long, value_enum, default_value_t, hide_possible_values = true)]
    judge: Judge,
    /// A language model
    #[arg(long, value_name = "MODEL")]
    slm: Option<String>,
    /// Its server, if it has one and so is not needed here
    #[arg(long, value_name = "URL")]
    slm_url: Option<String>,
}

pub(super) fn run(args: &ModelsArgs) -> anyhow::Result<Exit> {
    let destination = args.output.destination(iter::empty())?;
    let (hub, display) = (Hub::from_env(), ProgressDisplay::default());
    let models = args.models().into_iter().map(|model| match args.action {
        // A misspelt name must not cost the weights of the model that was meant.
        Action::Clean if !args.models.is_empty() => model.fetched(&hub.clone().offline(true), &|_| {}),
        Action::List | Action::Clean => model.listed(&hub),
        Action::Fetch => model.fetched(&hub, &|download| display.show_download(download)),
        Action::Verify => model.verified(&hub),
    });
    let mut inventory = Inventory::of(models.collect());
    drop(display);
    if args.action == Action::Clean && inventory.models.iter().all(|model| model.problem.is_none()) {
        inventory.freed_bytes =
            Some(hub.remove_conversions(inventory.models.iter().map(|model| &model.name))?);
    }
    destination.write(|out, _| match args.output.format() {
        PlainFormat::Text => output::commands::models::write(out, &inventory),
        PlainFormat::Json => output::write_json(out, &inventory),
    })?;
    let problems = inventory.models.iter().filter_map(|model| model.problem.as_ref()).collect_vec();
    problems.iter().for_each(|problem| terminal::print_message("error", terminal::RED, problem));
    Ok(if problems.is_empty() { Exit::Success } else { Exit::BadInput })
}

impl ModelsArgs {
    fn models(&self) -> Vec<Model> {
        let models = match self.action {
            _ if !self.models.is_empty() => self.models.iter().map(|name| Model::new(name, None)).collect(),
            Action::List => {
                let presets = PRESETS.iter().map(|preset| Model::new(preset.name, None));
                self.needs.models().chain(presets).collect_vec()
            }
            Action::Fetch | Action::Verify | Action::Clean => self.needs.models().collect(),
        };
        models.into_iter().unique_by(|model| model.name.clone()).collect()
    }
}

impl Needs {
    fn models(&self) -> impl Iterator<Item = Model> {
        let entails = matches!(self.judge, Judge::Cascade | Judge::Nli);
        let slm = self.slm.clone().or(matches!(self.judge, Judge::Slm).then(|| SlmSettings::default().model));
        let slm = slm.filter(|_| self.slm_url.is_none()).map(|name| Model::new(&name, Some(Role::Language)));
        iter::once(Model::new(&self.embedding_model, Some(Role::Embedding)))
            .chain(entails.then(|| Model::new(&self.entailment_model, Some(Role::Entailment))))
            .chain(slm.filter(|model| !model.needs_server))
    }
}
