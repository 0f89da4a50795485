//! Everything that doorsign needs to know of a URL: its parts, its origin, whether it equals another,
//! where redirects lead, and whether an address is public.

mod address;
mod equality;
#[cfg(feature = "url")]
mod parsed;
mod redirects;
mod text;

pub use address::AddressKind;
pub use equality::{are_same_url, comparable};
#[cfg(feature = "url")]
pub use parsed::{
    UrlError, are_same_site, is_http, is_site_address, origin, origin_of, origin_of_robots_txt,
    parse_url, robots_txt_url, without_credentials, without_fragment,
};
pub use redirects::{MAX_REDIRECTS, MAX_ROBOTS_REDIRECTS, redirect_chain};
pub use text::{UrlParts, root_of};
#[cfg(feature = "url")]
pub use url::Url;
