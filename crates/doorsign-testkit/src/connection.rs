//! Reads, logs and answers the requests of one connection.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::sleep;
use std::time::Instant;

use crate::Reply;

/// A request, as the server saw it.
#[derive(Clone, Debug)]
pub struct Seen {
    /// The request target.
    pub path: String,
    /// When the request arrived.
    pub at: Instant,
    /// How many requests for this target came before.
    pub earlier: usize,
    /// How many other requests were waiting for their response when this one arrived.
    pub beside: usize,
    /// The server's own origin.
    pub origin: String,
    header_lines: Vec<String>,
}

impl Seen {
    /// The value of a request header.
    pub fn header(&self, name: &str) -> Option<&str> {
        for line in &self.header_lines {
            if let Some((line_name, value)) = line.split_once(": ")
                && line_name.eq_ignore_ascii_case(name)
            {
                return Some(value);
            }
        }
        None
    }
}

pub(crate) type Handler = Box<dyn Fn(&Seen) -> Reply + Send + Sync>;

/// What all connections of one server share.
pub(crate) struct Responder {
    pub origin: String,
    handler: Handler,
    log: Mutex<Vec<Seen>>,
    /// How many requests have arrived whose response has not begun.
    waiting: AtomicUsize,
}

struct RequestHead {
    path: String,
    header_lines: Vec<String>,
}

impl Responder {
    pub fn new(origin: String, handler: Handler) -> Self {
        Self {
            origin,
            handler,
            log: Mutex::default(),
            waiting: AtomicUsize::new(0),
        }
    }

    pub fn log(&self) -> Vec<Seen> {
        self.log.lock().unwrap().clone()
    }

    /// Answers requests until the client or a reply ends the connection.
    pub fn serve(&self, stream: impl Read + Write) {
        let mut stream = BufReader::new(stream);
        while let Some(head) = read_head(&mut stream) {
            let request = self.record_arrival(head);
            let reply = (self.handler)(&request);
            sleep(reply.delay());
            // The count falls before the reply is sent, or the client's next request could arrive
            // first and seem to overlap with this one.
            self.waiting.fetch_sub(1, Ordering::SeqCst);
            let sent = reply.send(stream.get_mut());
            if sent.is_err() || !reply.keeps_connection() {
                return;
            }
        }
    }

    fn record_arrival(&self, head: RequestHead) -> Seen {
        let mut log = self.log.lock().unwrap();
        let earlier = log.iter().filter(|seen| seen.path == head.path).count();
        let beside = self.waiting.fetch_add(1, Ordering::SeqCst);
        let request = Seen {
            path: head.path,
            at: Instant::now(),
            earlier,
            beside,
            origin: self.origin.clone(),
            header_lines: head.header_lines,
        };
        log.push(request.clone());
        request
    }
}

/// Reads up to the empty line. The result is `None` if the connection ends or no request comes.
fn read_head(stream: &mut impl BufRead) -> Option<RequestHead> {
    let mut lines = stream
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let request_line = lines.next()?;
    let path = request_line.split(' ').nth(1)?;
    Some(RequestHead {
        path: path.to_owned(),
        header_lines: lines.collect(),
    })
}
