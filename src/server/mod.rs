//! The explorer's server. It listens on the loopback address alone.

mod routes;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;

use crate::commands::Explorer;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use routes::Site;

const MOST_CONNECTIONS: usize = 128;
/// For a request's head, and again for its body.
const TIME_TO_SEND: Duration = Duration::from_secs(10);
const LONGEST_HEAD: usize = 16 << 10;
/// How often it looks whether it is to stop.
const POLL: Duration = Duration::from_millis(25);
/// The longest that one question may take, unless the user says otherwise.
const LONGEST_QUESTION: Duration = Duration::from_secs(60);
/// Nesting is limited, but the deepest that is allowed needs more stack than some systems give.
pub const STACK_BYTES: usize = 32 << 20;

/// A port that has been taken for the explorer.
pub struct Server {
    listener: TcpListener,
    port: u16,
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::limit(format!("the server has failed: {error}"))
}

impl Server {
    /// The port that is tried if none is named. Addresses then stay the same from one day to the next.
    pub const USUAL_PORT: u16 = 8214;

    /// Takes a port: any free one for 0, and for `None` if the usual one is taken.
    ///
    /// # Errors
    ///
    /// If the port is not free.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(Self::USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener = listener.map_err(|error| {
            Error::input(format!("cannot listen on port {}: {error}", port.unwrap_or(0)))
                .with_help("name another, or 0 for any that is free")
        })?;
        Ok(Self { port: listener.local_addr().map_err(failed)?.port(), listener })
    }

    /// Where a browser finds it.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until `budget` is cancelled. Each question gets its memory, and at most `time`. It has threads
    /// of its own, as many as the caller's pool, each of which begins with `prepare`.
    ///
    /// # Errors
    ///
    /// If the system refuses what a server needs.
    pub fn serve(
        self,
        explorer: Explorer,
        (budget, time): (&Budget, Option<Duration>),
        prepare: impl Fn() + Send + Sync + 'static,
    ) -> Result<()> {
        let site = Arc::new(Site {
            explorer,
            port: self.port,
            budget: budget.clone(),
            time: time.unwrap_or(LONGEST_QUESTION),
            threads: rayon::current_num_threads(),
            prepare: Box::new(prepare),
            questions: Arc::new(Semaphore::new(routes::MOST_QUESTIONS)),
        });
        self.listener.set_nonblocking(true).map_err(failed)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        // Dropping the runtime drops every request, which cancels its work.
        runtime.map_err(failed)?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener).map_err(failed)?;
            let connections = Arc::new(Semaphore::new(MOST_CONNECTIONS));
            while !budget.is_cancelled() {
                let Ok(accepted) = tokio::time::timeout(POLL, listener.accept()).await else {
                    continue;
                };
                let (Ok((stream, _)), Ok(permit)) =
                    (accepted, Arc::clone(&connections).try_acquire_owned())
                else {
                    tokio::time::sleep(POLL).await;
                    continue;
                };
                let (site, _) = (Arc::clone(&site), stream.set_nodelay(true));
                tokio::spawn(async move {
                    let mut http = http1::Builder::new();
                    http.timer(TokioTimer::new())
                        .header_read_timeout(TIME_TO_SEND)
                        .max_buf_size(LONGEST_HEAD);
                    let service = service_fn(|request| Arc::clone(&site).respond(request));
                    // A connection that breaks concerns nobody else.
                    drop((http.serve_connection(TokioIo::new(stream), service).await, permit));
                });
            }
            Ok(())
        })
    }
}
