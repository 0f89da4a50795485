//! How far redirects are followed.

/// How many redirects are followed on the way to a robots.txt. RFC 9309 asks for at least five.
pub const MAX_ROBOTS_REDIRECTS: usize = 5;
/// How many redirects are followed on the way to any other file.
pub const MAX_REDIRECTS: usize = 10;

/// Follows recorded redirects: gives `first`, and then at most `limit` targets, so that a loop ends.
///
/// ```
/// let next = |hop: &u32| Some((hop + 1) % 2);
/// assert!(doorsign::urls::redirect_chain(0, 3, next).eq([0, 1, 0, 1]));
/// ```
pub fn redirect_chain<T>(
    first: T,
    limit: usize,
    target_of: impl FnMut(&T) -> Option<T>,
) -> impl Iterator<Item = T> {
    std::iter::successors(Some(first), target_of).take(1 + limit)
}
