//! The head of a WARC record: a first line and named fields.

pub(super) struct Head<'a>(pub &'a [u8]);

impl<'a> Head<'a> {
    /// The head at the start of the bytes, up to and with its empty line.
    pub fn at_start(bytes: &'a [u8]) -> Option<Self> {
        memchr::memchr_iter(b'\n', bytes).find_map(|end| match bytes[end + 1..] {
            [b'\n', ..] => Some(Self(&bytes[..end + 2])),
            [b'\r', b'\n', ..] => Some(Self(&bytes[..end + 3])),
            _ => None,
        })
    }

    pub fn field(&self, name: &str) -> Option<&'a str> {
        let bytes = self.0;
        memchr::memchr_iter(b'\n', bytes).find_map(|end| {
            let (start, rest) = bytes[end + 1..].split_at_checked(name.len())?;
            let rest = rest
                .strip_prefix(b":")
                .filter(|_| start.eq_ignore_ascii_case(name.as_bytes()))?;
            str::from_utf8(rest[..memchr::memchr(b'\n', rest)?].trim_ascii()).ok()
        })
    }
}
