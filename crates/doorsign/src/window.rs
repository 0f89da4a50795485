//! Tests 32 bytes at once. Lines are too short to repay a call into `memchr`.

pub(crate) use wide::i8x32 as Window;

pub(crate) const WIDTH: usize = 32;

/// The bytes from `at` on, and how far a mask of the window must be shifted so that bit 0 stands for `at`.
///
/// Near the end the window slides back rather than read past it. `at` is less than `bytes.len()`.
#[inline(always)]
pub(crate) fn load(bytes: &[u8], at: usize) -> (Window, u32) {
    let window = |chunk: &[u8; WIDTH]| Window::from_array(chunk.map(|byte| byte as i8));
    if let Some(chunk) = bytes[at..].first_chunk() {
        return (window(chunk), 0);
    }
    match bytes.last_chunk() {
        Some(chunk) => (window(chunk), (at + WIDTH - bytes.len()) as u32),
        None => (window(&padded(bytes)), at as u32),
    }
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; WIDTH] {
    let mut chunk = [b'a'; WIDTH];
    chunk[..bytes.len()].copy_from_slice(bytes);
    chunk
}

#[inline(always)]
pub(crate) fn equal(window: Window, byte: u8) -> Window {
    window.simd_eq(Window::splat(byte as i8))
}

/// Bytes that are less than `byte`, or not ASCII.
#[inline(always)]
pub(crate) fn below(window: Window, byte: u8) -> Window {
    window.simd_lt(Window::splat(byte as i8))
}

/// The first position from `at` on that passes `test`, or the length.
#[inline(always)]
pub(crate) fn find(bytes: &[u8], mut at: usize, test: impl Fn(Window) -> Window) -> usize {
    while at < bytes.len() {
        let (window, shift) = load(bytes, at);
        let hits = test(window).to_bitmask() >> shift;
        if hits != 0 {
            return at + hits.trailing_zeros() as usize;
        }
        at += WIDTH;
    }
    bytes.len()
}
