//! Connects the tester's logic in `doorsign_lint::tester` to HTTP. docs/audit.md describes the API.

use std::fmt::Display;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use doorsign::RobotsTxt;
use doorsign::urls::parse_url;
use doorsign_gate::GateBuilder;
use doorsign_lint::tester::{self, Draft, FixRequest, JudgeRequest, JudgeResponse, LoadRequest};

use crate::options::Network;

/// Why a request could not be answered. The page shows the text to the user.
pub(super) struct ApiError(String);

impl<Error: Display> From<Error> for ApiError {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, self.0).into_response()
    }
}

pub(super) async fn judge(
    Json(request): Json<JudgeRequest>,
) -> Result<Json<JudgeResponse>, ApiError> {
    Ok(Json(tester::judge(&request)?))
}

pub(super) async fn fix(Json(request): Json<FixRequest>) -> Result<Json<Draft>, ApiError> {
    Ok(Json(tester::fix(&request)?))
}

pub(super) async fn open(body: Bytes) -> Result<Json<Draft>, ApiError> {
    if let Err(error) = doorsign_files::check_robots_txt(&body) {
        return Err(ApiError(format!("cannot open the file: {error}")));
    }
    Ok(Json(Draft::of_file(&RobotsTxt::parse(body))?))
}

pub(super) async fn load(
    State(gate_builder): State<Arc<GateBuilder>>,
    Json(request): Json<LoadRequest>,
) -> Result<Json<Draft>, ApiError> {
    let url = parse_url(&request.site_url())?;
    // Each request gets a new gate, because an owner who has just changed the file does not want a cached copy.
    let gate = GateBuilder::clone(&gate_builder).build()?;
    let robots = gate.robots(&url).await;
    if let Some(failure) = robots.failure() {
        return Err(Network::advice(&failure).into());
    }
    Ok(Json(Draft::of_site(robots.url.as_str(), &robots.outcome)?))
}
