//! Progress on standard error: bars in a terminal. A log gets a line for each download or step of a study, and one
//! periodically during a long step.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use reqclash::{Check, Progress};
use reqclash_infer::Download;

use crate::terminal::{is_quiet, safe_line};

const DOWNLOAD_TEMPLATE: &str = "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left";
const STEP_TEMPLATE: &str = "{msg} {wide_bar} {percent}%, {eta} left";
/// A smaller download is not worth a line in a log.
const MIN_LOGGED_BYTES: u64 = 1 << 20;

/// The time before the first line about a step in a log, and between two lines.
const LOG_INTERVAL: Duration = Duration::from_secs(30);

struct Step {
    bar: ProgressBar,
    logged: Instant,
}

/// The current progress bar. It is cleared when the next one starts or this is dropped.
#[derive(Default)]
pub(crate) struct ProgressDisplay(Mutex<Option<Step>>);

/// Makes a check show its progress.
pub(crate) fn attach(check: Check) -> Check {
    let display = ProgressDisplay::default();
    check.on_progress(move |progress| display.show(progress))
}

impl ProgressDisplay {
    pub(crate) fn show(&self, progress: Progress<'_>) {
        let (label, done, total) = match progress {
            Progress::Downloading { model, file, done, total, .. } => {
                return self.show_download(Download { model, file, done, total });
            }
            Progress::Embedding { done, total, .. } => ("Embedding", done, total),
            Progress::Judging { done, total, .. } => ("Judging likely pairs", done, total),
            Progress::Asking { done, total, .. } => ("Asking the language model", done, total),
            _ => return,
        };
        self.advance(label.to_owned(), STEP_TEMPLATE, done as u64, Some(total as u64), None);
    }

    pub(crate) fn show_download(&self, Download { model, file, done, total }: Download<'_>) {
        let label = safe_line(&format!("Downloading {model} {file}"));
        let line = total
            .filter(|&size| size > MIN_LOGGED_BYTES)
            .map(|size| format!("{label} ({})", HumanBytes(size)));
        self.advance(label, DOWNLOAD_TEMPLATE, done, total, line);
    }

    pub(crate) fn show_study(&self, progress: reqclash_study::Progress<'_>) {
        match progress {
            reqclash_study::Progress::Model(progress) => self.show(progress),
            reqclash_study::Progress::Step { label, done, total } => {
                let line = (done == 0).then(|| safe_line(label));
                self.advance(safe_line(label), STEP_TEMPLATE, done as u64, Some(total as u64), line);
            }
        }
    }

    /// Without a terminal, `line` is printed in place of a new bar.
    fn advance(&self, label: String, template: &str, done: u64, total: Option<u64>, line: Option<String>) {
        if is_quiet() {
            return;
        }
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|Step { bar, .. }| bar.message() != label || bar.length() != total);
        let Step { bar, logged } = current.get_or_insert_with(|| {
            if let Some(line) = line.filter(|_| !io::stderr().is_terminal()) {
                _ = writeln!(io::stderr(), "{line}");
            }
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
            let bar = bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear);
            Step { bar, logged: Instant::now() }
        });
        bar.set_position(done);
        if let Some(total) =
            total.filter(|&total| total > 0 && logged.elapsed() > LOG_INTERVAL && !io::stderr().is_terminal())
        {
            *logged = Instant::now();
            _ = writeln!(
                io::stderr(),
                "{}: {}%, about {} left",
                bar.message(),
                done * 100 / total,
                HumanDuration(bar.eta())
            );
        }
    }
}
