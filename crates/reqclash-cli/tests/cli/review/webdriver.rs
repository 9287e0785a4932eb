//! A headless browser: Chromium through the `chromedriver` on the path or, with `TEST_BROWSER=firefox`, Firefox through
//! `geckodriver`.

use std::env;
use std::process::Command;

use serde_json::{Value, json};

use super::{Review, eventually, http};
use crate::Running;

pub(super) const ENTER: char = '\u{e007}';
pub(super) const ESCAPE: char = '\u{e00c}';
pub(super) const END: char = '\u{e010}';

pub(super) struct Page {
    _driver: Running,
    address: String,
    path: String,
}

impl Page {
    pub(super) fn of(review: &Review) -> Self {
        let (driver, address, options) =
            if env::var("TEST_BROWSER").is_ok_and(|name| name == "firefox") { firefox() } else { chromium() };
        let capabilities = json!({"capabilities": {"alwaysMatch": options}});
        let reply = http::call(&address, "POST", "/session", Some(capabilities)).json();
        let path = format!("/session/{}", reply["value"]["sessionId"].as_str().unwrap());
        let page = Self { _driver: driver, address, path };
        page.resize(1366, 850);
        page.open(review);
        page
    }

    pub(super) fn open(&self, review: &Review) {
        self.command("url", json!({"url": review.url}));
        self.expect("#decided-count", "decided");
    }

    pub(super) fn resize(&self, width: u32, height: u32) {
        self.command("window/rect", json!({"width": width, "height": height}));
    }

    /// Opens the review in a second window, and turns to it. Returns the handles of both.
    pub(super) fn second_window(&self, review: &Review) -> [Value; 2] {
        let first =
            http::call(&self.address, "GET", &format!("{}/window", self.path), None).json()["value"].take();
        let second = self.command("window/new", json!({"type": "window"}))["handle"].take();
        self.turn_to(&second);
        self.open(review);
        [first, second]
    }

    pub(super) fn turn_to(&self, window: &Value) {
        self.command("window", json!({"handle": window}));
    }

    /// Presses the mouse on an element, runs a script, and releases the mouse.
    pub(super) fn click_during(&self, selector: &str, script: &str) {
        let mouse = |actions| {
            self.command(
                "actions",
                json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}),
            )
        };
        let to = json!({"type": "pointerMove", "origin": self.element(selector), "x": 0, "y": 0});
        mouse(json!([to, {"type": "pointerDown", "button": 0}]));
        self.evaluate(script, selector);
        mouse(json!([{"type": "pause", "duration": 100}, {"type": "pointerUp", "button": 0}]));
    }

    pub(super) fn evaluate(&self, script: &str, argument: &str) -> Value {
        self.command("execute/sync", json!({"script": script, "args": [argument]}))
    }

    fn element(&self, selector: &str) -> Value {
        self.command("element", json!({"using": "css selector", "value": selector}))
    }

    pub(super) fn reload(&self) {
        self.command("refresh", json!({}));
        self.expect("#decided-count", "decided");
    }

    /// Presses each key, wherever the focus is.
    pub(super) fn press(&self, keys: impl ToString) {
        let strokes = |key: char| ["keyDown", "keyUp"].map(|stroke| json!({"type": stroke, "value": key}));
        let actions: Vec<_> = keys.to_string().chars().flat_map(strokes).collect();
        self.command("actions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}));
    }

    pub(super) fn click(&self, selector: &str) {
        let found = self.element(selector);
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.command(&format!("element/{element}/click"), json!({}));
    }

    /// The text of each visible element that matches.
    pub(super) fn texts(&self, selector: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])]\
            .filter((it) => it.checkVisibility()).map((it) => it.value || it.textContent)";
        serde_json::from_value(self.evaluate(script, selector)).unwrap()
    }

    /// Waits until a visible element matches and holds `words`.
    #[track_caller]
    pub(super) fn expect(&self, selector: &str, words: &str) {
        eventually(|| match self.texts(selector) {
            texts if texts.iter().any(|text| text.contains(words)) => Ok(()),
            texts => Err(format!("no {words:?} in {selector}: {texts:?} {:?}", self.texts("#error"))),
        });
    }

    /// Waits until no visible element that matches has any text.
    #[track_caller]
    pub(super) fn expect_none(&self, selector: &str) {
        eventually(|| match self.texts(selector).concat() {
            text if text.is_empty() => Ok(()),
            text => Err(format!("{selector} still says {text:?}")),
        });
    }

    fn command(&self, name: &str, body: Value) -> Value {
        http::call(&self.address, "POST", &format!("{}/{name}", self.path), Some(body)).json()["value"].take()
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        http::call(&self.address, "DELETE", &self.path, None);
    }
}

/// The driver, its address, and the browser's options.
type Driver = (Running, String, Value);

fn chromium() -> Driver {
    let (driver, line) = Running::until(Command::new("chromedriver").arg("--port=0"), "successfully");
    let address = format!("127.0.0.1:{}", line.trim_end_matches('.').rsplit(' ').next().unwrap());
    let mut args = vec![
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
    ];
    // Chromium does not start as root with its sandbox.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        args.push("--no-sandbox");
    }
    (driver, address, json!({"goog:chromeOptions": {"args": args}}))
}

fn firefox() -> Driver {
    let (driver, line) =
        Running::until(Command::new("geckodriver").args(["--port=0", "--websocket-port=0"]), "Listening");
    (
        driver,
        line.rsplit(' ').next().unwrap().to_owned(),
        json!({"moz:firefoxOptions": {"args": ["-headless"]}}),
    )
}
