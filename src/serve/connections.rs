//! Accepts HTTP connections, and keeps slow clients from holding up others.
//!
//! At any time a connection waits either for the server or for its client. One that waits for its client is
//! closed after [`PATIENCE`], or sooner if a new one needs its place.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::response::IntoResponse;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, getrlimit};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, watch};
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, timeout};

use super::refusal::Refusal;
use crate::error::{Context, Result};

const MOST_CONNECTIONS: u64 = 4096;
/// For each of: the next request's head, its body, and taking the answer.
const PATIENCE: Duration = Duration::from_secs(60);
const LARGEST_HEAD: usize = 64 << 10;
/// How long a connection that is being closed may take to end in good order.
const LINGER: Duration = Duration::from_secs(2);

/// The other end of a connection. Each request carries its own as an extension.
pub struct Peer {
    pub address: IpAddr,
    /// Tells the connection from all others.
    pub number: u64,
    /// Since when the server has waited for the client, if it does.
    awaited_since: Mutex<Option<Instant>>,
    closed: Notify,
}

impl Peer {
    fn awaited_since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.awaited_since
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn await_client(&self) {
        *self.awaited_since() = Some(Instant::now());
    }

    pub fn await_server(&self) {
        *self.awaited_since() = None;
    }
}

/// Answers requests until `stop` ends, and then gives the answers under way a moment to leave.
pub fn answer(
    listener: std::net::TcpListener,
    routes: Router,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(crate::sandbox::cores().min(4))
        .max_blocking_threads(16)
        .enable_all()
        .build()
        .doing("start the server")?;
    let served = runtime.block_on(async {
        listener.set_nonblocking(true)?;
        // The usual backlog of 128 would make a burst of clients wait for seconds.
        rustix::net::listen(&listener, MOST_CONNECTIONS as i32)?;
        accept(TcpListener::from_std(listener)?, routes, stop).await;
        std::io::Result::Ok(())
    });
    runtime.shutdown_timeout(LINGER);
    served.doing("start the server")
}

async fn accept(listener: TcpListener, routes: Router, stop: impl Future<Output = ()>) {
    // Runs need descriptors too.
    let descriptors = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    let most = MOST_CONNECTIONS.min(descriptors / 2) as usize;
    let refuse_all = Router::new().fallback(move || async move {
        let refusal = Refusal::busy(format!(
            "the server has {most} connections; try again later"
        ));
        ([("connection", "close")], refusal).into_response()
    });
    let (stopping, _) = watch::channel(());
    let (mut peers, mut tasks) = (HashMap::<u64, Arc<Peer>>::new(), JoinSet::new());
    let (mut stop, mut ticks) = (std::pin::pin!(stop), interval(Duration::from_secs(1)));
    for number in 0.. {
        tokio::select! {
            () = &mut stop => break,
            Some(Ok(ended)) = tasks.join_next() => drop(peers.remove(&ended)),
            _ = ticks.tick() => peers.retain(|_, peer| {
                let is_overdue = peer.awaited_since().is_some_and(|since| since.elapsed() > PATIENCE);
                is_overdue.then(|| peer.closed.notify_one());
                // A connection whose task has panicked holds its peer no more.
                !is_overdue && Arc::strong_count(peer) > 1
            }),
            accepted = listener.accept() => {
                let Ok((stream, from)) = accepted else {
                    // Whatever has run out, such as descriptors, may come back.
                    sleep(Duration::from_millis(50)).await;
                    continue;
                };
                while peers.len() >= most && close_slowest(&mut peers) {}
                let has_room = peers.len() < most;
                let peer = Arc::new(Peer {
                    address: from.ip().to_canonical(),
                    number,
                    awaited_since: Mutex::new(Some(Instant::now())),
                    closed: Notify::new(),
                });
                peers.insert(number, Arc::clone(&peer));
                let routes = if has_room { &routes } else { &refuse_all };
                tasks.spawn(converse(stream, peer, routes.clone(), stopping.subscribe()));
            }
        }
    }
    drop((listener, stopping));
    let _ = timeout(LINGER, async { while tasks.join_next().await.is_some() {} }).await;
}

/// Fails if every connection waits for the server.
fn close_slowest(peers: &mut HashMap<u64, Arc<Peer>>) -> bool {
    let awaited = peers
        .values()
        .filter_map(|peer| Some(((*peer.awaited_since())?, peer.number)));
    let slowest = awaited.min().and_then(|(_, number)| peers.remove(&number));
    slowest.inspect(|peer| peer.closed.notify_one()).is_some()
}

/// Returns the connection's number.
async fn converse(
    mut stream: TcpStream,
    peer: Arc<Peer>,
    routes: Router,
    mut stopping: watch::Receiver<()>,
) -> u64 {
    let _ = stream.set_nodelay(true);
    let service = TowerToHyperService::new(tower_layer::Layer::layer(
        &Extension(Arc::clone(&peer)),
        routes,
    ));
    let whole = async {
        {
            let mut connection = std::pin::pin!(
                http1::Builder::new()
                    .header_read_timeout(None)
                    .max_buf_size(LARGEST_HEAD)
                    .serve_connection(TokioIo::new(&mut stream), service)
            );
            tokio::select! {
                _ = &mut connection => {}
                _ = stopping.changed() => {
                    connection.as_mut().graceful_shutdown();
                    let _ = connection.await;
                }
            }
        }
        // Closing with unread bytes resets the connection, and a client that still sends would lose its refusal.
        let _ = stream.shutdown().await;
        if stopping.has_changed().is_ok() {
            let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
        }
    };
    tokio::select! {
        () = whole => {}
        () = peer.closed.notified() => {}
    }
    peer.number
}
