//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::get;

macro_rules! files {
    ($($kind:literal: [$($name:literal),+]),+ $(,)?) => {
        [$($(($name, concat!($kind, "; charset=utf-8"), include_str!(concat!("page/", $name)))),+),+]
    };
}

pub(super) fn routes() -> Router {
    let files = files! {
        "image/svg+xml": ["icon.svg"],
        "text/css": ["base.css", "findings.css", "figures.css"],
        "text/javascript": [
            "api.js", "detail.js", "dom.js", "draft.js", "filters.js", "footprint.js", "graph.js",
            "history.js", "keys.js", "list.js", "main.js", "pair.js", "tabs.js", "triage.js"
        ],
    };
    let page = Router::new().route("/{token}/", get(Html(include_str!("page/index.html"))));
    files.into_iter().fold(page, |router, (name, kind, text)| {
        router.route(&format!("/{{token}}/{name}"), get(([(CONTENT_TYPE, kind)], text)))
    })
}
