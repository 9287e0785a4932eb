//! What the page asks for. An answer is JSON, and a refusal is one sentence of plain text.

use std::sync::Arc;

use anyhow::Context;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use super::Desk;

type Shared = State<Arc<Desk>>;

#[derive(Deserialize)]
struct Subject {
    finding: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice {
    finding: String,
    state: Option<reqclash::State>,
    #[serde(default)]
    why: String,
}

#[derive(Deserialize)]
struct Draft {
    text: String,
}

pub(super) fn routes(desk: Desk) -> Router {
    Router::new()
        .route("/{token}/api/overview", get(overview))
        .route("/{token}/api/standings", get(standings))
        .route("/{token}/api/neighbourhood", get(neighbourhood))
        .route("/{token}/api/decide", post(decide))
        .route("/{token}/api/undo", post(undo))
        .route("/{token}/api/ask", post(ask))
        .with_state(Arc::new(desk))
}

async fn overview(desk: Shared) -> Response {
    answer(move || json(desk.triage().overview()?)).await
}

async fn standings(desk: Shared) -> Response {
    answer(move || json(desk.triage().standings()?)).await
}

async fn neighbourhood(desk: Shared, Query(Subject { finding }): Query<Subject>) -> Response {
    answer(move || json(desk.graph.around(&finding).context("the graph does not hold this finding")?)).await
}

async fn decide(desk: Shared, Json(choice): Json<Choice>) -> Response {
    answer(move || {
        json(desk.triage().decide(&choice.finding, choice.state, &choice.why).map(|()| choice.finding)?)
    })
    .await
}

async fn undo(desk: Shared) -> Response {
    answer(move || json(desk.triage().undo()?)).await
}

async fn ask(desk: Shared, Json(draft): Json<Draft>) -> Response {
    answer(move || json(desk.ask(&draft.text)?)).await
}

/// Files and models block, so `work` runs off the thread that serves.
async fn answer(work: impl FnOnce() -> anyhow::Result<Response> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) => (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")).into_response(),
        Err(panic) => (StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()).into_response(),
    }
}

fn json(value: impl Serialize) -> anyhow::Result<Response> {
    Ok(Json(value).into_response())
}
