//! Accepts connections and keeps the log.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::Reply;

/// A request, as the server saw it.
#[derive(Clone, Debug)]
pub struct Seen {
    /// The request target.
    pub path: String,
    /// When it arrived.
    pub at: Instant,
    /// How many requests for this target came before.
    pub earlier: usize,
    /// How many others were waiting for their answer.
    pub beside: usize,
    /// The server's own origin.
    pub origin: String,
    headers: Vec<String>,
}

impl Seen {
    /// A request header's value.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut pairs = self.headers.iter().filter_map(|line| line.split_once(": "));
        pairs
            .find(|(found, _)| found.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }
}

struct Shared {
    origin: String,
    handler: Box<dyn Fn(&Seen) -> Reply + Send + Sync>,
    log: Mutex<Vec<Seen>>,
    waiting: AtomicUsize,
    stopped: AtomicBool,
}

/// Serves on a free loopback port until dropped.
pub struct Server {
    shared: Arc<Shared>,
    port: u16,
}

impl Server {
    /// Answers each request as `handler` says.
    pub fn start(handler: impl Fn(&Seen) -> Reply + Send + Sync + 'static) -> Self {
        Self::listen(None, Box::new(handler))
    }

    /// Serves fixed bodies, in which `{origin}` stands for the server's origin, and 404 for the rest.
    pub fn files(files: &[(&str, &str)]) -> Self {
        let files: Vec<(String, String)> = files
            .iter()
            .map(|&(path, body)| (path.into(), body.into()))
            .collect();
        Self::start(
            move |seen| match files.iter().find(|(path, _)| *path == seen.path) {
                Some((_, body)) if seen.path.ends_with(".txt") => {
                    Reply::ok(body.replace("{origin}", &seen.origin))
                        .header("Content-Type", "text/plain")
                }
                Some((_, body)) if seen.path.ends_with(".xml") => {
                    Reply::ok(body.replace("{origin}", &seen.origin))
                }
                Some((_, body)) => Reply::html(body.replace("{origin}", &seen.origin)),
                None => Reply::status(404),
            },
        )
    }

    /// As [`start`](Self::start), over TLS. Also gives the self-signed certificate as PEM.
    pub fn start_tls(handler: impl Fn(&Seen) -> Reply + Send + Sync + 'static) -> (Self, String) {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = rustls::pki_types::PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        #[allow(deprecated, reason = "the provider that the gate uses")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![made.cert.der().clone()], key);
        (
            Self::listen(Some(Arc::new(config.unwrap())), Box::new(handler)),
            made.cert.pem(),
        )
    }

    fn listen(
        tls: Option<Arc<rustls::ServerConfig>>,
        handler: Box<dyn Fn(&Seen) -> Reply + Send + Sync>,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let origin = format!(
            "{}://127.0.0.1:{port}",
            if tls.is_some() { "https" } else { "http" }
        );
        let shared = Arc::new(Shared {
            origin,
            handler,
            log: Mutex::default(),
            waiting: 0.into(),
            stopped: false.into(),
        });
        let server = Self {
            shared: shared.clone(),
            port,
        };
        std::thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !shared.stopped.load(SeqCst))
            {
                let _ = (
                    stream.set_nodelay(true),
                    stream.set_read_timeout(Some(Duration::from_secs(20))),
                );
                let (shared, tls) = (shared.clone(), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(config) => shared.serve(rustls::StreamOwned::new(
                        rustls::ServerConnection::new(config).unwrap(),
                        stream,
                    )),
                    None => shared.serve(stream),
                });
            }
        });
        server
    }

    /// The URL of a path on this server.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.shared.origin)
    }

    /// Every request so far.
    pub fn seen(&self) -> Vec<Seen> {
        self.shared.log.lock().unwrap().clone()
    }

    /// The targets of every request so far.
    pub fn paths(&self) -> Vec<String> {
        self.seen().into_iter().map(|seen| seen.path).collect()
    }

    /// The time between each request and the next.
    pub fn gaps(&self) -> Vec<Duration> {
        self.seen()
            .windows(2)
            .map(|pair| pair[1].at - pair[0].at)
            .collect()
    }
}

impl Shared {
    fn serve(&self, stream: impl Read + Write) {
        let mut stream = BufReader::new(stream);
        loop {
            let mut head = stream
                .by_ref()
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty());
            let Some(path) = head
                .next()
                .and_then(|line| Some(line.split(' ').nth(1)?.to_owned()))
            else {
                return;
            };
            let headers = head.collect();
            let mut log = self.log.lock().unwrap();
            let earlier = log.iter().filter(|seen| seen.path == path).count();
            let beside = self.waiting.fetch_add(1, SeqCst);
            let seen = Seen {
                path,
                at: Instant::now(),
                earlier,
                beside,
                origin: self.origin.clone(),
                headers,
            };
            log.push(seen.clone());
            drop(log);
            let begun = || _ = self.waiting.fetch_sub(1, SeqCst);
            if !(self.handler)(&seen)
                .send(stream.get_mut(), begun)
                .unwrap_or(false)
            {
                return;
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.stopped.store(true, SeqCst);
        // Wakes the accepting thread.
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}
