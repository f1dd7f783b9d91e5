//! From a request to its response.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, oneshot};

use super::{STACK_BYTES, TIME_TO_SEND};
use crate::commands::Explorer;
use crate::commands::explore::Question;
use crate::render::explorer::{FILES, view};
use crate::render::text::errors::in_one_line;
use crate::support::budget::Budget;
use crate::support::error::{ErrorKind, Result};

pub(super) const MOST_QUESTIONS: usize = 24;
const LONGEST_BODY: usize = 256 << 10;
/// The page loads nothing from elsewhere, runs no other script, and cannot be framed.
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; style-src-attr 'unsafe-inline'; \
                      frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

pub(super) struct Site {
    pub(super) explorer: Explorer,
    pub(super) port: u16,
    pub(super) budget: Budget,
    pub(super) time: Duration,
    pub(super) threads: usize,
    pub(super) prepare: Box<dyn Fn() + Send + Sync>,
    pub(super) questions: Arc<Semaphore>,
}

type Refusal = (StatusCode, String);
type Route = fn(&Explorer, &Question, &Budget) -> Result<Value>;

const ROUTES: [(&str, Route); 6] = [
    ("/api/menu", |explorer, _, _| Ok(json!(explorer.menu()?))),
    ("/api/position", |explorer, question, budget| {
        let game = explorer.game(question, budget)?;
        Ok(json!(view(game.position(), game.moves(), game.skipped())))
    }),
    ("/api/values", |explorer, question, budget| {
        let each = explorer.values(question, budget)?.into_iter();
        Ok(each.map(|it| it.map_or_else(|why| json!(in_one_line(&why)), |it| json!(it))).collect())
    }),
    ("/api/reply", |explorer, question, budget| Ok(json!(explorer.reply(question, budget)?))),
    ("/api/chances", |explorer, question, budget| Ok(json!(explorer.chances(question, budget)?))),
    ("/api/defeat", |explorer, question, budget| Ok(json!(explorer.defeat(question, budget)?))),
];

/// Stops the work on a question once nobody waits for its answer.
struct Waiting(Budget);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

fn refusal(status: StatusCode, cause: impl ToString) -> Refusal {
    (status, cause.to_string())
}

impl Site {
    pub(super) async fn respond(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<Response<Full<Bytes>>, Infallible> {
        let (status, (kind, body)) = match self.content(request).await {
            Ok(content) => (StatusCode::OK, content),
            Err((status, cause)) => {
                (status, ("application/json", json!({ "error": cause }).to_string()))
            }
        };
        let mut response = Response::new(Full::from(body));
        *response.status_mut() = status;
        for (name, value) in [
            (header::CONTENT_TYPE, &*format!("{kind}; charset=utf-8")),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-store"),
        ] {
            response.headers_mut().extend(HeaderValue::from_str(value).map(|value| (name, value)));
        }
        Ok(response)
    }

    /// Another site's page can reach a loopback port through the user's browser, by its own name too.
    fn admit(&self, request: &Request<Incoming>) -> Result<(), Refusal> {
        let is_own = |scheme: &str, value: &HeaderValue| {
            let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
            ["127.0.0.1", "localhost"].iter().any(|host| *value == format!("{scheme}{host}{port}"))
        };
        let all = |name| request.headers().get_all(name).into_iter();
        if all(header::HOST).count() != 1 || !all(header::HOST).all(|host| is_own("", host)) {
            return Err(refusal(
                StatusCode::FORBIDDEN,
                "the Host is not the explorer's own address",
            ));
        }
        match all(header::ORIGIN).all(|origin| is_own("http://", origin)) {
            true => Ok(()),
            false => {
                Err(refusal(StatusCode::FORBIDDEN, "the Origin is not the explorer's own page"))
            }
        }
    }

    /// The type and the text of the answer.
    async fn content(
        self: Arc<Self>,
        request: Request<Incoming>,
    ) -> Result<(&'static str, String), Refusal> {
        self.admit(&request)?;
        let path = request.uri().path();
        let route = match (
            request.method(),
            FILES.iter().find(|it| it.0 == path),
            ROUTES.iter().find(|it| it.0 == path),
        ) {
            (&Method::GET | &Method::HEAD, Some(&(_, kind, text)), _) => {
                return Ok((kind, text.to_owned()));
            }
            (&Method::POST, _, Some(&(_, route))) => route,
            (_, None, None) => return Err(refusal(StatusCode::NOT_FOUND, "there is no such page")),
            _ => {
                return Err(refusal(
                    StatusCode::METHOD_NOT_ALLOWED,
                    "pages take GET, and questions POST",
                ));
            }
        };
        let body = tokio::time::timeout(
            TIME_TO_SEND,
            Limited::new(request.into_body(), LONGEST_BODY).collect(),
        );
        let body = body
            .await
            .map_err(|_| refusal(StatusCode::REQUEST_TIMEOUT, "the request came too slowly"))?;
        let too_long = format!("a request has at most {} kB", LONGEST_BODY >> 10);
        let body = body.map_err(|_| refusal(StatusCode::PAYLOAD_TOO_LARGE, too_long))?.to_bytes();
        let question = serde_json::from_slice(&body).map_err(|error| {
            refusal(StatusCode::BAD_REQUEST, format!("this is no question: {error}"))
        })?;
        Ok(("application/json", self.answer(route, question).await?.to_string()))
    }

    /// Each question has its own threads, so that a slow one holds up no other.
    async fn answer(self: Arc<Self>, route: Route, question: Question) -> Result<Value, Refusal> {
        let busy = |cause: String| refusal(StatusCode::SERVICE_UNAVAILABLE, cause);
        let permit = Arc::clone(&self.questions).try_acquire_owned();
        let permit =
            permit.map_err(|_| busy(format!("{MOST_QUESTIONS} questions are open already")))?;
        let asked = question.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let waiting = Waiting(self.budget.renewed(asked.map_or(self.time, |it| it.min(self.time))));
        let (site, budget, (sender, answer)) =
            (Arc::clone(&self), waiting.0.clone(), oneshot::channel());
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES);
        let pool = pool.start_handler(move |_| (site.prepare)()).build();
        pool.map_err(|error| busy(format!("cannot start a thread: {error}")))?.spawn(move || {
            let found =
                catch_unwind(AssertUnwindSafe(|| route(&self.explorer, &question, &budget)));
            drop((sender.send(found), permit));
        });
        match answer.await {
            Ok(Ok(Ok(answer))) => Ok(answer),
            Ok(Ok(Err(error))) if error.kind() == ErrorKind::Limit => {
                Err(refusal(StatusCode::UNPROCESSABLE_ENTITY, in_one_line(&error)))
            }
            Ok(Ok(Err(error))) => Err(refusal(StatusCode::BAD_REQUEST, in_one_line(&error))),
            _ => Err(refusal(StatusCode::INTERNAL_SERVER_ERROR, "this question has met a bug")),
        }
    }
}
