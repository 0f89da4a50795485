//! The fields of `video:video`.

use super::field::ExtensionField;
use crate::sitemap::language::{is_region, is_three_letter_code};
use crate::sitemap::reader::output::Output;
use crate::sitemap::{Entry, FaultKind, Relationship, Restriction, Video};

const MAX_DESCRIPTION_CHARACTERS: usize = 2048;
const MAX_UPLOADER_CHARACTERS: usize = 255;
const MAX_TAGS: usize = 32;

/// `relationship` is the field's attribute of that name.
pub(super) fn read_field(
    video: &mut Video,
    field: &mut ExtensionField,
    relationship: Option<Relationship>,
) {
    match field.name {
        "thumbnail_loc" => field.store_url(&mut video.thumbnail_loc),
        "content_loc" => field.store_url(&mut video.content_loc),
        "player_loc" => field.store_url(&mut video.player_loc),
        "title" => field.store_text(&mut video.title),
        "description" => {
            field.store_limited_text(&mut video.description, MAX_DESCRIPTION_CHARACTERS)
        }
        "uploader" => field.store_limited_text(&mut video.uploader, MAX_UPLOADER_CHARACTERS),
        "duration" => field.store_number(&mut video.duration, 1..=28_800, "1 to 28,800 seconds"),
        "rating" => field.store_number(&mut video.rating, 0.0..=5.0, "from 0.0 to 5.0"),
        "view_count" => field.store_number(&mut video.view_count, 0..=u64::MAX, "a count"),
        "publication_date" => field.store_date(&mut video.publication_date),
        "expiration_date" => field.store_date(&mut video.expiration_date),
        "family_friendly" => field.store_yes_or_no(&mut video.family_friendly),
        "requires_subscription" => field.store_yes_or_no(&mut video.requires_subscription),
        "live" => field.store_yes_or_no(&mut video.live),
        "restriction" => {
            let countries = parse_restriction(relationship, field.text, is_country);
            let expected = "a list of country codes with a relationship of allow or deny";
            field.store_parsed(&mut video.restriction, countries, expected);
        }
        "platform" => {
            let platforms = parse_restriction(relationship, field.text, is_platform);
            let expected = "a list of web, mobile or tv with a relationship of allow or deny";
            field.store_parsed(&mut video.platform, platforms, expected);
        }
        // A price is checked, but not kept.
        "price" if field.text.parse::<f64>().is_err() => field.report_invalid("a number"),
        "tag" => video.tags.push(field.text.to_owned()),
        _ => {}
    }
}

fn parse_restriction(
    relationship: Option<Relationship>,
    list: &str,
    is_valid: fn(&str) -> bool,
) -> Option<Restriction> {
    if !list.split_whitespace().all(is_valid) {
        return None;
    }
    Some(Restriction {
        relationship: relationship?,
        values: list.to_owned(),
    })
}

fn is_country(code: &str) -> bool {
    is_region(code) || is_three_letter_code(code)
}

fn is_platform(name: &str) -> bool {
    matches!(name, "web" | "mobile" | "tv")
}

/// The names of the required fields that the video lacks.
pub(super) fn missing_fields(video: &Video) -> Vec<&'static str> {
    let mut missing = Vec::new();
    if video.thumbnail_loc.is_none() {
        missing.push("thumbnail_loc");
    }
    if video.title.is_none() {
        missing.push("title");
    }
    if video.description.is_none() {
        missing.push("description");
    }
    if video.content_loc.is_none() && video.player_loc.is_none() {
        missing.push("content_loc or player_loc");
    }
    missing
}

/// Checks the rules whose faults are reported at the entry that holds the video.
pub(super) fn check_against_entry(video: &Video, entry: &Entry, output: &mut Output) {
    if video.tags.len() > MAX_TAGS {
        let message = "a video has more than 32 tags";
        output.add_fault(FaultKind::BadExtension, entry.position, message);
    }
    let page = Some(&entry.loc);
    if video.content_loc.as_ref() == page || video.player_loc.as_ref() == page {
        let message = "a video's content_loc or player_loc is the page itself";
        output.add_fault(FaultKind::BadExtension, entry.position, message);
    }
}
