//! Listens on a loopback port, and serves each connection on a thread of its own.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::connection::{Handler, Responder};
use crate::{Reply, Seen, TIME_LIMIT};

/// Serves on a free loopback port until it is dropped.
pub struct Server {
    responder: Arc<Responder>,
    address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
}

impl Server {
    /// Answers each request as `handler` says.
    pub fn start(handler: impl Fn(&Seen) -> Reply + Send + Sync + 'static) -> Self {
        Self::listen(None, Box::new(handler))
    }

    /// Serves a fixed body for each path, and 404 for the rest.
    ///
    /// In a body, `{origin}` stands for the server's origin. A `.txt` file is served as plain text, an
    /// `.xml` file with no Content-Type, and any other as HTML.
    pub fn files(files: &[(&str, &str)]) -> Self {
        let files: Vec<(String, String)> = files
            .iter()
            .map(|&(path, body)| (path.to_owned(), body.to_owned()))
            .collect();
        Self::start(move |request| {
            let file = files.iter().find(|(path, _)| *path == request.path);
            match file {
                Some((_, body)) => file_reply(request, body),
                None => Reply::status(404),
            }
        })
    }

    /// Works like [`start`](Self::start) over TLS, and also gives the self-signed certificate as PEM.
    pub fn start_tls(handler: impl Fn(&Seen) -> Reply + Send + Sync + 'static) -> (Self, String) {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(identity.signing_key.serialize_der().into());
        #[allow(deprecated, reason = "the gate uses this provider")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![identity.cert.der().clone()], key)
            .unwrap();
        let server = Self::listen(Some(Arc::new(config)), Box::new(handler));
        (server, identity.cert.pem())
    }

    fn listen(tls: Option<Arc<ServerConfig>>, handler: Handler) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let responder = Arc::new(Responder::new(format!("{scheme}://{address}"), handler));
        let is_stopped = Arc::new(AtomicBool::new(false));
        let server = Self {
            responder: responder.clone(),
            address,
            is_stopped: is_stopped.clone(),
        };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if is_stopped.load(Ordering::SeqCst) {
                    break;
                }
                let responder = responder.clone();
                let tls = tls.clone();
                thread::spawn(move || serve_connection(&responder, stream, tls));
            }
        });
        server
    }

    /// The URL of a path on this server.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.responder.origin)
    }

    /// Every request so far.
    pub fn seen(&self) -> Vec<Seen> {
        self.responder.log()
    }

    /// The target of every request so far.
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

impl Drop for Server {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // A connection wakes the accepting thread, which then sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve_connection(responder: &Responder, stream: TcpStream, tls: Option<Arc<ServerConfig>>) {
    // These fail only if the client has gone already.
    let _ = stream.set_nodelay(true);
    let _ = stream.set_read_timeout(Some(TIME_LIMIT));
    match tls {
        Some(config) => {
            let session = ServerConnection::new(config).unwrap();
            responder.serve(StreamOwned::new(session, stream));
        }
        None => responder.serve(stream),
    }
}

fn file_reply(request: &Seen, template: &str) -> Reply {
    let body = template.replace("{origin}", &request.origin);
    if request.path.ends_with(".txt") {
        Reply::ok(body).header("Content-Type", "text/plain")
    } else if request.path.ends_with(".xml") {
        Reply::ok(body)
    } else {
        Reply::html(body)
    }
}
