//! The XML vocabularies of a sitemap: the protocol's own, and those of its extensions.

pub(super) const SITEMAP_NAMESPACE: &str = "http://www.sitemaps.org/schemas/sitemap/0.9";

/// An extension of the protocol.
#[derive(Clone, Copy)]
pub(super) enum Extension {
    Image,
    Video,
    News,
    /// XHTML, whose `link` element carries hreflang.
    Xhtml,
}

impl Extension {
    pub const ALL: [Self; 4] = [Self::Image, Self::Video, Self::News, Self::Xhtml];

    /// The prefix that its documentation uses, and so nearly every sitemap.
    pub fn usual_prefix(self) -> &'static str {
        match self {
            Self::Image => "image",
            Self::Video => "video",
            Self::News => "news",
            Self::Xhtml => "xhtml",
        }
    }

    pub fn namespace(self) -> &'static str {
        match self {
            Self::Image => "http://www.google.com/schemas/sitemap-image/1.1",
            Self::Video => "http://www.google.com/schemas/sitemap-video/1.1",
            Self::News => "http://www.google.com/schemas/sitemap-news/0.9",
            Self::Xhtml => "http://www.w3.org/1999/xhtml",
        }
    }
}
