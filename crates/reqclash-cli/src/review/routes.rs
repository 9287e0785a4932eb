//! The routes: the page's files, which are part of the binary, and the API. A response of the API is JSON, and
//! an error is one sentence of plain text.

use std::sync::Arc;

use anyhow::Context;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use super::ReviewSession;

type Session = State<Arc<ReviewSession>>;

#[derive(Deserialize)]
struct FindingQuery {
    finding: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DecideRequest {
    finding: String,
    state: Option<reqclash::State>,
    #[serde(default)]
    why: String,
}

#[derive(Deserialize)]
struct AskRequest {
    text: String,
}

#[derive(Deserialize)]
struct SynonymsRequest {
    names: [String; 2],
}

macro_rules! files {
    ($($kind:literal: [$($name:literal),+]),+ $(,)?) => {
        [$($(($name, concat!($kind, "; charset=utf-8"), include_str!(concat!("page/", $name)))),+),+]
    };
}

pub(super) fn page() -> Router {
    let files = files! {
        "image/svg+xml": ["icon.svg"],
        "text/css": ["base.css", "findings.css", "figures.css"],
        "text/javascript": [
            "api.js", "detail.js", "dom.js", "draft.js", "filters.js", "finding.js", "footprint.js", "graph.js",
            "list.js", "main.js", "navigation.js", "other-pairs.js", "terms.js", "triage.js"
        ],
    };
    let page = Router::new().route("/{token}/", get(Html(include_str!("page/index.html"))));
    files.into_iter().fold(page, |router, (name, kind, text)| {
        router.route(&format!("/{{token}}/{name}"), get(([(CONTENT_TYPE, kind)], text)))
    })
}

pub(super) fn api(session: ReviewSession) -> Router {
    Router::new()
        .route("/{token}/api/overview", get(overview))
        .route("/{token}/api/standings", get(statuses))
        .route("/{token}/api/neighbourhood", get(neighbourhood))
        .route("/{token}/api/decide", post(decide))
        .route("/{token}/api/undo", post(undo))
        .route("/{token}/api/ask", post(ask))
        .route("/{token}/api/terms", get(terms))
        .route("/{token}/api/synonyms", post(add_synonyms))
        .with_state(Arc::new(session))
}

async fn overview(session: Session) -> Response {
    respond(move || json(session.triage().overview()?)).await
}

async fn statuses(session: Session) -> Response {
    respond(move || json(session.triage().statuses()?)).await
}

async fn neighbourhood(session: Session, Query(FindingQuery { finding }): Query<FindingQuery>) -> Response {
    respond(move || json(session.graph().around(&finding).context("the graph does not hold this finding")?))
        .await
}

async fn decide(session: Session, Json(request): Json<DecideRequest>) -> Response {
    respond(move || {
        session.triage().decide(&request.finding, request.state, &request.why)?;
        json(request.finding)
    })
    .await
}

async fn undo(session: Session) -> Response {
    respond(move || json(session.triage().undo()?)).await
}

async fn ask(session: Session, Json(request): Json<AskRequest>) -> Response {
    respond(move || json(session.ask(&request.text)?)).await
}

async fn terms(session: Session) -> Response {
    respond(move || json(session.terms()?)).await
}

async fn add_synonyms(
    session: Session,
    Json(SynonymsRequest { names: [a, b] }): Json<SynonymsRequest>,
) -> Response {
    respond(move || json(session.add_synonyms([a.trim(), b.trim()])?)).await
}

/// Runs `work` on another thread, since files and models would block the server's only one.
async fn respond(work: impl FnOnce() -> anyhow::Result<Response> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) => (StatusCode::UNPROCESSABLE_ENTITY, crate::hints::describe(&error)).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

fn json(value: impl Serialize) -> anyhow::Result<Response> {
    Ok(Json(value).into_response())
}
