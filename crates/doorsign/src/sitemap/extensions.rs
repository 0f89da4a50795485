//! Google's image, video, news and hreflang extensions, and their rules.

use quick_xml::events::BytesStart;

use super::fault::quoted;
use super::fields::Output;
use super::language::{hreflang_problem, is_language, is_region};
use super::namespaces::attribute;
use super::{Alternate, Entry, FaultKind, News, Position, Video};

enum Kind {
    Image(Option<String>),
    Video(Box<Video>),
    News(Box<News>),
}

pub(super) struct Extension {
    kind: Kind,
    /// That attribute of the open child.
    pub relationship: Option<String>,
}

fn complain(output: &mut Output, at: Position, message: impl Into<String>) {
    output.fault(FaultKind::BadExtension, at, message);
}

/// A child element's value on its way into a field.
struct Value<'a> {
    name: &'a str,
    at: Position,
    output: &'a mut Output,
}

impl Value<'_> {
    fn put<T>(&mut self, field: &mut Option<T>, value: Option<T>) {
        match field {
            Some(_) => complain(
                self.output,
                self.at,
                format!("<{}> is repeated; the first counts", self.name),
            ),
            None => *field = value,
        }
    }

    fn put_if<T>(&mut self, field: &mut Option<T>, value: Option<T>, wanted: &str) {
        if value.is_none() {
            complain(
                self.output,
                self.at,
                format!("<{}> must be {wanted}, and is dropped", self.name),
            );
        }
        self.put(field, value);
    }

    fn put_text(&mut self, field: &mut Option<String>, text: &str, longest: usize) {
        if text.chars().count() > longest {
            complain(
                self.output,
                self.at,
                format!("<{}> is longer than {longest} characters", self.name),
            );
        }
        self.put(field, (!text.is_empty()).then(|| text.to_owned()));
    }

    fn put_url(&mut self, field: &mut Option<String>, text: &str) {
        let url = self.output.url(text, self.at);
        self.put(field, url);
    }

    fn put_date(&mut self, field: &mut Option<crate::date::Date>, text: &str) {
        let date = self.output.date(text, self.at);
        self.put_if(
            field,
            date.filter(|date| date.as_str().len() >= 10),
            "a whole date",
        );
    }
}

impl Extension {
    pub fn new(name: &str) -> Self {
        let kind = match name {
            "image" => Kind::Image(None),
            "video" => Kind::Video(Box::default()),
            _ => Kind::News(Box::default()),
        };
        Self {
            kind,
            relationship: None,
        }
    }

    pub fn field(&mut self, name: &str, text: &str, at: Position, output: &mut Output) {
        let (text, mut value) = (text.trim(), Value { name, at, output });
        match (&mut self.kind, name) {
            (Kind::Image(loc), "loc") => value.put_url(loc, text),
            (Kind::News(news), "name") => value.put_text(&mut news.name, text, usize::MAX),
            (Kind::News(news), "title") => value.put_text(&mut news.title, text, usize::MAX),
            (Kind::News(news), "publication_date") => {
                value.put_date(&mut news.publication_date, text)
            }
            (Kind::News(news), "language") => {
                let is_chinese = ["zh-cn", "zh-tw"].contains(&&*text.to_ascii_lowercase());
                if !(is_language(text) || is_three_letters(text) || is_chinese) {
                    complain(
                        value.output,
                        at,
                        format!(
                            "the language {} is not an ISO 639 code, zh-cn or zh-tw",
                            quoted(text)
                        ),
                    );
                }
                value.put_text(&mut news.language, text, usize::MAX);
            }
            (Kind::Video(video), _) => {
                video_field(video, &mut value, text, self.relationship.take())
            }
            _ => {}
        }
    }

    pub fn finish(self, entry: &mut Entry, at: Position, output: &mut Output) {
        let mut require = |kind: &str, fields: &[(&str, bool)]| {
            for (name, _) in fields.iter().filter(|(_, present)| !present) {
                complain(output, at, format!("the {kind} lacks its required {name}"));
            }
        };
        match self.kind {
            Kind::Image(loc) => {
                require("image", &[("loc", loc.is_some())]);
                entry.images.extend(loc);
            }
            Kind::Video(video) => {
                require(
                    "video",
                    &[
                        ("thumbnail_loc", video.thumbnail_loc.is_some()),
                        ("title", video.title.is_some()),
                        ("description", video.description.is_some()),
                        (
                            "content_loc or player_loc",
                            video.content_loc.is_some() || video.player_loc.is_some(),
                        ),
                    ],
                );
                entry.videos.push(*video);
            }
            Kind::News(_) if entry.news.is_some() => complain(
                output,
                at,
                "an entry may hold one news article; the first counts",
            ),
            Kind::News(news) => {
                require(
                    "news article",
                    &[
                        ("publication name", news.name.is_some()),
                        ("publication language", news.language.is_some()),
                        ("publication_date", news.publication_date.is_some()),
                        ("title", news.title.is_some()),
                    ],
                );
                entry.news = Some(news);
            }
        }
    }
}

fn video_field(video: &mut Video, value: &mut Value, text: &str, relationship: Option<String>) {
    let yes_or_no = ["no", "yes"]
        .iter()
        .position(|word| text.eq_ignore_ascii_case(word))
        .map(|found| found == 1);
    let listed = |is_valid: &dyn Fn(&str) -> bool| {
        let relationship = relationship
            .clone()
            .filter(|word| word == "allow" || word == "deny");
        relationship
            .filter(|_| text.split_whitespace().all(is_valid))
            .map(|word| (word, text.to_owned()))
    };
    match value.name {
        "thumbnail_loc" => value.put_url(&mut video.thumbnail_loc, text),
        "content_loc" => value.put_url(&mut video.content_loc, text),
        "player_loc" => value.put_url(&mut video.player_loc, text),
        "title" => value.put_text(&mut video.title, text, usize::MAX),
        "description" => value.put_text(&mut video.description, text, 2048),
        "uploader" => value.put_text(&mut video.uploader, text, 255),
        "duration" => value.put_if(
            &mut video.duration,
            text.parse().ok().filter(|s| (1..=28_800).contains(s)),
            "1 to 28,800 seconds",
        ),
        "rating" => value.put_if(
            &mut video.rating,
            text.parse()
                .ok()
                .filter(|rating| (0.0..=5.0).contains(rating)),
            "0.0 to 5.0",
        ),
        "view_count" => value.put_if(&mut video.view_count, text.parse().ok(), "a count"),
        "publication_date" => value.put_date(&mut video.publication_date, text),
        "expiration_date" => value.put_date(&mut video.expiration_date, text),
        "family_friendly" => value.put_if(&mut video.family_friendly, yes_or_no, "yes or no"),
        "requires_subscription" => {
            value.put_if(&mut video.requires_subscription, yes_or_no, "yes or no")
        }
        "live" => value.put_if(&mut video.live, yes_or_no, "yes or no"),
        "restriction" => {
            let countries = listed(&|code| is_region(code) || is_three_letters(code));
            value.put_if(
                &mut video.restriction,
                countries,
                "country codes, with a relationship of allow or deny",
            );
        }
        "platform" => {
            let platforms = listed(&|name| ["web", "mobile", "tv"].contains(&name));
            value.put_if(
                &mut video.platform,
                platforms,
                "web, mobile or tv, with a relationship of allow or deny",
            );
        }
        "price" => value.put_if(&mut None, text.parse::<f64>().ok(), "a number"),
        "tag" => video.tags.push(text.to_owned()),
        _ => {}
    }
}

/// The codes of three letters are too many to list.
fn is_three_letters(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

pub(super) fn alternate(tag: &BytesStart, at: Position, output: &mut Output) -> Option<Alternate> {
    let hreflang = attribute(tag, "hreflang")?;
    if let Some(problem) = hreflang_problem(&hreflang) {
        complain(
            output,
            at,
            format!("hreflang {} {problem}", quoted(&hreflang)),
        );
    }
    Some(Alternate {
        hreflang,
        href: output.url(&attribute(tag, "href").unwrap_or_default(), at)?,
    })
}

/// The rules that need the whole entry.
pub(super) fn check_entry(entry: &Entry, output: &mut Output) {
    let mut check =
        |broken: bool, message: &str| broken.then(|| complain(output, entry.position, message));
    check(
        entry.images.len() > 1000,
        "more than 1,000 images for one URL",
    );
    let lists_itself = entry
        .alternates
        .iter()
        .any(|alternate| alternate.href == entry.loc);
    check(
        !entry.alternates.is_empty() && !lists_itself,
        "the hreflang links must include the page itself",
    );
    for video in &entry.videos {
        check(video.tags.len() > 32, "more than 32 tags for one video");
        let is_page = [&video.content_loc, &video.player_loc]
            .iter()
            .any(|loc| loc.as_ref() == Some(&entry.loc));
        check(
            is_page,
            "a video's content_loc or player_loc is the page itself",
        );
    }
}
