//! What the server does with a request.

use std::io::{self, Write};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::TIME_LIMIT;

/// How a reply is sent. The method of [`Reply`] that sets each one describes it.
#[derive(Clone, Copy, PartialEq)]
enum Delivery {
    Complete,
    Silence,
    Reset,
    CutShort,
    UntilClose,
    Endless { pause: Duration },
}

/// A response, or a way of failing to give one.
#[derive(Clone)]
pub struct Reply {
    status: u16,
    /// The header lines, each with its line end.
    headers: String,
    body: Vec<u8>,
    delay: Duration,
    delivery: Delivery,
}

impl Reply {
    /// A response with this status and no body.
    pub fn status(status: u16) -> Self {
        Self {
            status,
            headers: String::new(),
            body: Vec::new(),
            delay: Duration::ZERO,
            delivery: Delivery::Complete,
        }
    }

    /// A 200 response with a body and no Content-Type.
    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Self {
            body: body.as_ref().to_vec(),
            ..Self::status(200)
        }
    }

    /// A 200 response with an HTML page.
    pub fn html(body: impl AsRef<[u8]>) -> Self {
        Self::ok(body).header("Content-Type", "text/html; charset=utf-8")
    }

    /// A 302 redirect.
    pub fn redirect(target: &str) -> Self {
        Self::status(302).header("Location", target)
    }

    /// Keeps the connection open and sends nothing.
    pub fn silence() -> Self {
        Self::status(0).with_delivery(Delivery::Silence)
    }

    /// Closes the connection without sending anything.
    pub fn reset() -> Self {
        Self::status(0).with_delivery(Delivery::Reset)
    }

    /// Adds a header.
    pub fn header(self, name: &str, value: &str) -> Self {
        self.header_line(&format!("{name}: {value}"))
    }

    /// Adds a line to the head as it is, so that it can be malformed.
    pub fn header_line(mut self, line: &str) -> Self {
        self.headers.push_str(line);
        self.headers.push_str("\r\n");
        self
    }

    /// Waits before answering.
    pub fn after(mut self, delay: Duration) -> Self {
        self.delay = delay;
        self
    }

    /// Gives no length, and ends the body by closing the connection.
    pub fn until_close(self) -> Self {
        self.with_delivery(Delivery::UntilClose)
    }

    /// Promises more bytes than it sends.
    pub fn cut_short(self) -> Self {
        self.with_delivery(Delivery::CutShort)
    }

    /// Sends the body again and again, with a pause in between.
    pub fn endless(self, pause: Duration) -> Self {
        self.with_delivery(Delivery::Endless { pause })
    }

    fn with_delivery(mut self, delivery: Delivery) -> Self {
        self.delivery = delivery;
        self
    }

    /// How long the server waits before it calls [`send`](Self::send).
    pub(crate) fn delay(&self) -> Duration {
        match self.delivery {
            Delivery::Silence => TIME_LIMIT,
            _ => self.delay,
        }
    }

    /// Whether the connection can serve another request after this reply.
    pub(crate) fn keeps_connection(&self) -> bool {
        self.delivery == Delivery::Complete
    }

    pub(crate) fn send(&self, stream: &mut impl Write) -> io::Result<()> {
        let framing = match self.delivery {
            Delivery::Silence | Delivery::Reset => return Ok(()),
            Delivery::Complete => format!("Content-Length: {}", self.body.len()),
            Delivery::CutShort => format!("Content-Length: {}", self.body.len() + 100),
            Delivery::UntilClose | Delivery::Endless { .. } => "Connection: close".to_owned(),
        };
        let head = format!(
            "HTTP/1.1 {} Test\r\n{}{framing}\r\n\r\n",
            self.status, self.headers
        );
        stream.write_all(&[head.as_bytes(), &self.body].concat())?;
        stream.flush()?;

        if let Delivery::Endless { pause } = self.delivery {
            let start = Instant::now();
            while start.elapsed() < TIME_LIMIT {
                sleep(pause);
                stream.write_all(&self.body)?;
            }
        }
        Ok(())
    }
}
