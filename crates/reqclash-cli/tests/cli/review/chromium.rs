//! Headless Chromium, driven through the `chromedriver` on the path.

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
        let (driver, line) = Running::until(Command::new("chromedriver").arg("--port=0"), "successfully");
        let address = format!("127.0.0.1:{}", line.trim_end_matches('.').rsplit(' ').next().unwrap());
        let mut args = vec![
            "--headless",
            "--window-size=1366,768",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        // Chromium does not start as root with its sandbox.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            args.push("--no-sandbox");
        }
        let capabilities = json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args}}}});
        let reply = http::call(&address, "POST", "/session", Some(capabilities)).json();
        let path = format!("/session/{}", reply["value"]["sessionId"].as_str().unwrap());
        let page = Self { _driver: driver, address, path };
        page.command("url", json!({"url": review.url}));
        page.expect("#decided-count", "decided");
        page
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
        let found = self.command("element", json!({"using": "css selector", "value": selector}));
        let element = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.command(&format!("element/{element}/click"), json!({}));
    }

    /// The text of each visible element that matches.
    pub(super) fn texts(&self, selector: &str) -> Vec<String> {
        let script = "return [...document.querySelectorAll(arguments[0])]\
            .filter((it) => it.checkVisibility()).map((it) => it.value || it.textContent)";
        serde_json::from_value(self.command("execute/sync", json!({"script": script, "args": [selector]})))
            .unwrap()
    }

    /// Waits until a visible element matches and holds `words`.
    #[track_caller]
    pub(super) fn expect(&self, selector: &str, words: &str) {
        eventually(|| match self.texts(selector) {
            texts if texts.iter().any(|text| text.contains(words)) => Ok(()),
            texts => Err(format!("no {words:?} in {selector}: {texts:?} {:?}", self.texts("#error"))),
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
