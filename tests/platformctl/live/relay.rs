//! A TCP proxy from the controller to the test server, which counts writes and can drop them.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use kindsmith_tests::Server;
use serde_json::{Value, json};

pub(super) const CONTROLLER: &str = "system:serviceaccount:kindsmith-system:platformctl-controller";

pub(super) struct Relay {
    address: SocketAddr,
    counts: Arc<Counts>,
}

#[derive(Default)]
struct Counts {
    writes: AtomicUsize,
    reconciles: AtomicUsize,
}

impl Relay {
    /// Passes on `budget` writes, and drops those after them. Dry runs are no writes.
    pub(super) fn start(server: &Server, budget: usize) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self {
            address: listener.local_addr().unwrap(),
            counts: Arc::default(),
        };
        let upstream = server.url().replace("http://", "");
        let counts = relay.counts.clone();
        thread::spawn(move || {
            for client in listener.incoming().map(Result::unwrap) {
                let server = TcpStream::connect(&upstream).unwrap();
                let mut from_server = server.try_clone().unwrap();
                let mut to_client = client.try_clone().unwrap();
                thread::spawn(move || io::copy(&mut from_server, &mut to_client));

                let counts = counts.clone();
                thread::spawn(move || {
                    let _ = forward(client, &server, &counts, budget);
                    server.shutdown(Shutdown::Both)
                });
            }
        });
        relay
    }

    /// A kubeconfig that goes through the relay, with the rights of `user`.
    pub(super) fn kubeconfig(&self, user: &str) -> Value {
        let url = format!("http://{}", self.address);
        json!({
            "clusters": [{ "name": "relay", "cluster": { "server": url } }],
            "users": [{ "name": "relay", "user": { "as": user } }],
            "contexts": [{ "name": "relay", "context": { "cluster": "relay", "user": "relay" } }],
            "current-context": "relay",
        })
    }

    /// How many writes were tried.
    pub(super) fn writes(&self) -> usize {
        self.counts.writes.load(SeqCst)
    }

    /// How many reconciles have begun. Each starts by reading its Workload.
    pub(super) fn reconciles(&self) -> usize {
        self.counts.reconciles.load(SeqCst)
    }
}

/// Copies requests to the server. The client waits for each answer, so each read starts a request.
fn forward(
    mut client: TcpStream,
    mut server: &TcpStream,
    counts: &Counts,
    budget: usize,
) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = client.read(&mut buffer)? {
        let text = String::from_utf8_lossy(&buffer[..length]);
        let is_dropped = match text.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["POST" | "PUT" | "PATCH" | "DELETE", path, _] if !path.contains("dryRun=All") => {
                counts.writes.fetch_add(1, SeqCst) >= budget
            }
            ["GET", path, _] if path.contains("/workloads/") => {
                counts.reconciles.fetch_add(1, SeqCst);
                false
            }
            _ => false,
        };
        if is_dropped {
            return io::copy(&mut client, &mut io::sink()).map(drop);
        }
        server.write_all(&buffer[..length])?;
    }
    Ok(())
}
