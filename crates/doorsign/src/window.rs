//! Tests 32 bytes at once. Lines are too short to repay a call into `memchr`.

pub(crate) use wide::i8x32 as Window;

pub(crate) const WIDTH: usize = 32;

/// The bytes from `at` on, and how far a mask of the window must be shifted so that bit 0 stands for `at`.
///
/// Near the end the window slides back rather than read past it. `at` is less than `bytes.len()`.
#[inline(always)]
pub(crate) fn load(bytes: &[u8], at: usize) -> (Window, u32) {
    let window = |chunk: &[u8; WIDTH]| wide::bytemuck::cast(*chunk);
    if let Some(chunk) = bytes[at..].first_chunk() {
        return (window(chunk), 0);
    }
    match bytes.last_chunk() {
        Some(chunk) => (window(chunk), (at + WIDTH - bytes.len()) as u32),
        None => (window(&padded(bytes)), at as u32),
    }
}

#[inline(always)]
pub(crate) fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le(wide::bytemuck::pod_read_unaligned(&bytes[at..at + 8]))
}

/// The bytes of four little-endian words, and beside each the one after it in its word.
#[inline(always)]
pub(crate) fn with_next(words: [u64; 4]) -> (Window, Window) {
    let words = wide::u64x4::from(words);
    (
        wide::bytemuck::cast(words),
        wide::bytemuck::cast(words >> 8),
    )
}

/// `min`, for lengths that the processor cannot guess. In a loop the compiler would make that a branch.
#[inline(always)]
pub(crate) fn least(one: usize, other: usize) -> usize {
    std::hint::select_unpredictable(one < other, one, other)
}

/// The first bytes of a text, as little-endian words.
pub(crate) type Head = [u64; 3];
pub(crate) const HEAD_BYTES: usize = size_of::<Head>();

/// Of a text that has at least [`HEAD_BYTES`].
#[inline(always)]
pub(crate) fn head(bytes: &[u8]) -> Head {
    wide::bytemuck::pod_read_unaligned::<Head>(&bytes[..HEAD_BYTES]).map(u64::from_le)
}

/// All the bits of a head's first `length` bytes.
#[inline(always)]
pub(crate) fn head_mask(length: usize) -> Head {
    static EDGE: [[u8; HEAD_BYTES]; 2] = [[0xFF; HEAD_BYTES], [0; HEAD_BYTES]];
    head(&EDGE.as_flattened()[HEAD_BYTES - least(length, HEAD_BYTES)..])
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
