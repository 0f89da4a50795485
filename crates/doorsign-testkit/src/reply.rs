//! What the server does with a request.

use std::io::{self, Write};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// No misbehaviour goes on for longer, so that a failed test leaves nothing running.
const LONGEST: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Whole,
    Silent,
    Reset,
    CutShort,
    UntilClose,
    Endless(Duration),
}

/// An answer, or a way of failing to give one.
#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    delay: Duration,
    manner: Manner,
}

impl Reply {
    /// A status with no body.
    pub fn status(status: u16) -> Self {
        Self {
            status,
            headers: String::new(),
            body: Vec::new(),
            delay: Duration::ZERO,
            manner: Manner::Whole,
        }
    }

    /// 200, with a body of no stated type.
    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Self {
            body: body.as_ref().to_vec(),
            ..Self::status(200)
        }
    }

    /// 200, with a page.
    pub fn html(body: impl AsRef<[u8]>) -> Self {
        Self::ok(body).header("Content-Type", "text/html; charset=utf-8")
    }

    /// 302.
    pub fn redirect(target: &str) -> Self {
        Self::status(302).header("Location", target)
    }

    /// Keeps the connection open and says nothing.
    pub fn silence() -> Self {
        Self {
            manner: Manner::Silent,
            ..Self::status(0)
        }
    }

    /// Closes the connection without a word.
    pub fn reset() -> Self {
        Self {
            manner: Manner::Reset,
            ..Self::status(0)
        }
    }

    /// Adds a header.
    pub fn header(self, name: &str, value: &str) -> Self {
        self.header_line(&format!("{name}: {value}"))
    }

    /// Adds a line to the head as it is, so that it can be malformed.
    pub fn header_line(self, line: &str) -> Self {
        Self {
            headers: format!("{}{line}\r\n", self.headers),
            ..self
        }
    }

    /// Gives no length, and ends the body by closing the connection.
    pub fn until_close(self) -> Self {
        Self {
            manner: Manner::UntilClose,
            ..self
        }
    }

    /// Waits before answering.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Promises more bytes than it sends.
    pub fn cut_short(self) -> Self {
        Self {
            manner: Manner::CutShort,
            ..self
        }
    }

    /// Sends the body again and again, with a pause between.
    pub fn endless(self, pause: Duration) -> Self {
        Self {
            manner: Manner::Endless(pause),
            ..self
        }
    }

    /// Whether the connection can serve another request. `begun` is called just before the first byte goes out.
    pub(crate) fn send(&self, out: &mut impl Write, begun: impl FnOnce()) -> io::Result<bool> {
        sleep(if self.manner == Manner::Silent {
            LONGEST
        } else {
            self.delay
        });
        begun();
        let framing = match self.manner {
            Manner::Silent | Manner::Reset => return Ok(false),
            Manner::Whole => format!("Content-Length: {}", self.body.len()),
            Manner::CutShort => format!("Content-Length: {}", self.body.len() + 100),
            Manner::UntilClose | Manner::Endless(_) => "Connection: close".to_owned(),
        };
        let head = format!(
            "HTTP/1.1 {} Test\r\n{}{framing}\r\n\r\n",
            self.status, self.headers
        );
        out.write_all(&[head.as_bytes(), &self.body].concat())?;
        out.flush()?;
        let start = Instant::now();
        while let (Manner::Endless(pause), true) = (self.manner, start.elapsed() < LONGEST) {
            sleep(pause);
            out.write_all(&self.body)?;
        }
        Ok(self.manner == Manner::Whole)
    }
}
