//! The assessment, which combines a site's signs with a page's.

use doorsign::assess::{Assessment, PageReport, RulesCache, SiteSigns};
use doorsign::date::Date;
use doorsign::page::{Page, Parts, Permission, Url};
use doorsign::usage::{TdmFile, Use};
use doorsign::{Agent, Reason, RobotsOutcome};

const URL: &str = "https://a.test/print/1";

fn page(html: &str) -> Page {
    Page::read::<&str, &str>(&Url::parse(URL).unwrap(), [], html.as_bytes(), Parts::LINKS)
}

fn assess(signs: &SiteSigns, agent: &str, page: Option<&Page>) -> Assessment {
    let now = Date::parse("2027-01-01").unwrap().timestamp();
    signs
        .for_robot(&Agent::new(agent))
        .assess(URL, page.map(|page| &page.signs), Some(now))
}

fn reasons(assessment: &Assessment, permission: Permission) -> Vec<String> {
    let permissions = assessment.permissions.as_ref().unwrap();
    permissions
        .reasons_against(permission)
        .map(ToString::to_string)
        .collect()
}

#[test]
fn each_part_names_its_source() {
    let robots_txt = "License: https://a.test/l.xml\nUser-agent: *\nNoindex: /print/\nContent-Signal: search=no\nDisallow: /print/";
    let signs = SiteSigns::new(RobotsOutcome::of_file(robots_txt));
    let html = "<meta name=robots content='nofollow, noai, unavailable_after: 2026-01-01'>";
    let assessment = assess(&signs, "MyBot", Some(&page(html)));

    assert_eq!(assessment.fetch.as_ref().unwrap().line, Some(5));
    assert_eq!(
        reasons(&assessment, Permission::Index),
        [
            "meta robots: unavailable_after: 2026-01-01",
            "robots.txt line 3: Noindex: /print/"
        ]
    );
    assert_eq!(
        reasons(&assessment, Permission::Follow),
        ["meta robots: nofollow"]
    );
    assert!(reasons(&assessment, Permission::Archive).is_empty());
    let source = |what| assessment.usage.deciding(what).unwrap().source.as_str();
    assert_eq!(
        source(Use::Search),
        "robots.txt line 4: Content-Signal: search=no"
    );
    assert_eq!(source(Use::AiTraining), "meta robots: noai");
    assert_eq!(assessment.usage.licenses(), ["https://a.test/l.xml"]);
}

#[test]
fn what_was_not_read_is_not_reported_as_allowed() {
    let assessment = assess(&SiteSigns::default(), "MyBot", None);
    assert_eq!(assessment.fetch, None);
    assert!(!assessment.may_index() && !assessment.may_follow() && !assessment.is_open());
    let report = PageReport::new(URL, "MyBot", None, &assessment);
    assert!(!report.fetched && !report.index && report.allowed.is_none());
}

#[test]
fn each_outcome_of_robots_txt_decides_for_each_dialect() {
    use Reason::{NoRobotsTxt, PrivateAddress, SiteClosed, Unreachable};
    for (outcome, expected) in [
        (
            RobotsOutcome::of_response(404, "Disallow: /"),
            [NoRobotsTxt; 3],
        ),
        (
            RobotsOutcome::Status(403),
            [NoRobotsTxt, NoRobotsTxt, SiteClosed],
        ),
        (RobotsOutcome::Status(503), [Unreachable; 3]),
        (RobotsOutcome::NoAnswer, [Unreachable; 3]),
        (
            RobotsOutcome::TooManyRedirects,
            [Unreachable, NoRobotsTxt, Unreachable],
        ),
        (
            RobotsOutcome::TooManyRedirects.for_own_requests(),
            [Unreachable; 3],
        ),
        (RobotsOutcome::PrivateAddress, [PrivateAddress; 3]),
    ] {
        let signs = SiteSigns::new(outcome);
        for (dialect, reason) in ["standard", "google", "1996"].into_iter().zip(expected) {
            let site = signs.for_robot(&Agent::new("a").with_dialect(dialect.parse().unwrap()));
            assert_eq!(
                site.assess(URL, None, None).fetch.unwrap().reason,
                reason,
                "{signs:?} in {dialect}"
            );
            assert_eq!(site.explain(URL).0, reason);
            assert_eq!(site.allows(URL), reason.allows());
            assert_eq!(site.check(&"/a".repeat(10_000)).reason, Reason::UrlTooLong);
        }
    }
}

#[test]
fn a_pages_reservation_overrides_the_sites() {
    let file = TdmFile::parse(br#"[{"location": "/", "tdm-reservation": 1}]"#).unwrap();
    let signs = SiteSigns::default().with_tdm_file(file);
    assert_eq!(
        assess(&signs, "MyBot", None).usage.allows(Use::AiTraining),
        Some(false)
    );
    let released = page("<meta name=tdm-reservation content=0>");
    assert_eq!(
        assess(&signs, "MyBot", Some(&released))
            .usage
            .allows(Use::AiTraining),
        Some(true)
    );
}

#[test]
fn the_cache_keeps_robots_and_dialects_apart() {
    let body = "User-agent: *\nDisallow: /a /b\nUser-agent: MyBot\nDisallow: /c";
    let mut cache = RulesCache::new(SiteSigns::new(RobotsOutcome::of_file(body)));
    let stranger = Agent::new("Stranger");
    for round in 0..1500 {
        assert!(
            !cache
                .for_robot(&Agent::new(&format!("Bot{round}")))
                .allows("/b")
        );
        assert!(cache.for_robot(&Agent::new("MyBot")).allows("/b"));
    }
    assert!(
        cache
            .for_robot(&stranger.clone().with_dialect(doorsign::Dialect::Google))
            .allows("/b")
    );
    let verdict = cache.for_robot(&stranger).check("/b");
    assert!(!verdict.allowed);
    assert!(
        cache
            .googles_opposite_verdict(&stranger, "/b", &verdict)
            .unwrap()
            .allowed
    );
}

#[test]
fn another_spelling_of_a_pages_own_address_is_not_another_page() {
    assert_eq!(
        page("<link rel=canonical href=/%70rint/%31>").other_canonical(),
        None
    );
    assert!(
        page("<link rel=canonical href=/print/2>")
            .other_canonical()
            .is_some()
    );
}

#[test]
fn a_files_author_hears_of_more_problems_than_its_visitor() {
    use doorsign::RobotsTxt;
    use doorsign::assess::FileProblem;

    let markup = RobotsTxt::parse("<!doctype html><html>");
    assert_eq!(FileProblem::for_visitor(&markup), Some(FileProblem::Markup));

    let no_slash = RobotsTxt::parse("User-agent: *\nDisallow: admin");
    assert_eq!(FileProblem::for_visitor(&no_slash), None);
    assert_eq!(
        FileProblem::for_author(&no_slash),
        Some(FileProblem::UnusableLine(2))
    );

    let sound = RobotsTxt::parse("User-agent: *\nDisallow: /admin\nColour: blue");
    assert_eq!(FileProblem::for_author(&sound), None);
}
