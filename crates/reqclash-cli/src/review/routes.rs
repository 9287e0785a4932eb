//! The routes: the page's files, which are part of the binary, and the API. A response of the API is JSON, and
//! an error is one sentence of plain text.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use reqclash::{Decision, ErrorKind};
use serde::{Deserialize, Deserializer, Serialize};

use super::ReviewSession;
use super::triage::Change;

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
    #[serde(default, deserialize_with = "even_if_null")]
    replaces: Option<Option<Decision>>,
}

/// Tells a field that is `null` from one that is missing.
fn even_if_null<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<Decision>>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// Each window undoes its own changes. Requests that name none share one history.
#[derive(Deserialize)]
struct WindowQuery {
    #[serde(default)]
    window: String,
}

#[derive(Deserialize)]
struct AddRequest {
    ids: Vec<String>,
    #[serde(default)]
    why: String,
}

#[derive(Deserialize)]
struct AskRequest {
    text: String,
    replaces: Option<String>,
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
            "add.js", "api.js", "changes.js", "detail.js", "dom.js", "draft.js", "filters.js", "finding.js",
            "footprint.js", "graph.js", "list.js", "main.js", "navigation.js", "other-pairs.js", "review.js",
            "search.js", "storage.js", "terms.js", "triage.js"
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
        .route("/{token}/api/progress", get(progress))
        .route("/{token}/api/standings", get(statuses))
        .route("/{token}/api/neighbourhood", get(neighbourhood))
        .route("/{token}/api/decide", post(decide))
        .route("/{token}/api/undo", post(undo))
        .route("/{token}/api/preview", post(preview))
        .route("/{token}/api/add", post(add))
        .route("/{token}/api/ask", post(ask))
        .route("/{token}/api/terms", get(terms))
        .route("/{token}/api/synonyms", post(add_synonyms))
        .with_state(Arc::new(session))
}

/// If the files cannot be checked, this gives the last report, and `progress` says why.
async fn overview(session: Session) -> Response {
    respond(move || {
        _ = session.catch_up();
        json(session.triage().overview()?)
    })
    .await
}

async fn progress(State(session): Session) -> Response {
    respond(move || json(session.progress())).await
}

async fn statuses(session: Session) -> Response {
    respond(move || json(session.triage().statuses()?)).await
}

async fn neighbourhood(session: Session, Query(FindingQuery { finding }): Query<FindingQuery>) -> Response {
    respond(move || json(session.triage().neighbourhood(&finding)?)).await
}

async fn decide(session: Session, query: Query<WindowQuery>, Json(request): Json<DecideRequest>) -> Response {
    respond(move || {
        let DecideRequest { finding, state, why, replaces } = request;
        session.catch_up()?;
        session.triage().decide(&finding, &Change { state, why: &why, replaces, window: &query.window })?;
        json(finding)
    })
    .await
}

async fn undo(session: Session, query: Query<WindowQuery>) -> Response {
    respond(move || json(session.triage().undo(&query.window)?)).await
}

async fn preview(session: Session, Json(request): Json<AddRequest>) -> Response {
    respond(move || json(session.manual_finding(&request.ids)?)).await
}

async fn add(session: Session, query: Query<WindowQuery>, Json(request): Json<AddRequest>) -> Response {
    respond(move || json(session.add(&request.ids, &request.why, &query.window)?)).await
}

async fn ask(session: Session, Json(request): Json<AskRequest>) -> Response {
    respond(move || json(session.ask(&request.text, request.replaces.as_deref())?)).await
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
        Ok(Err(error)) => {
            let is_outdated = error.downcast_ref().map(reqclash::Error::kind) == Some(ErrorKind::Outdated);
            let status = if is_outdated { StatusCode::CONFLICT } else { StatusCode::UNPROCESSABLE_ENTITY };
            (status, crate::hints::describe(&error)).into_response()
        }
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

fn json(value: impl Serialize) -> anyhow::Result<Response> {
    Ok(Json(value).into_response())
}
