//! Holds the tuned matcher, with and without its index, to the plainest one that could be written.

use doorsign::{Agent, Dialect, RobotsTxt, Rules};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn hex(bytes: &[u8], at: usize) -> Option<u8> {
    let digits = bytes
        .get(at + 1..at + 3)
        .filter(|digits| bytes[at] == b'%' && digits.iter().all(u8::is_ascii_hexdigit))?;
    u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).ok()
}

/// One `char` stands for one byte.
fn normal(text: &str, dialect: Dialect, is_pattern: bool) -> String {
    let (bytes, mut out, mut at) = (text.as_bytes(), String::new(), 0);
    let unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    while at < bytes.len() {
        let escape = hex(bytes, at).filter(|_| is_pattern || dialect != Dialect::Google);
        let byte = escape.unwrap_or(bytes[at]);
        let raw = match (dialect, escape) {
            (Dialect::Standard, Some(_)) => unreserved(byte),
            (Dialect::Standard, None) if byte == b'*' => is_pattern,
            (Dialect::Standard, None) if byte == b'$' => is_pattern && at == bytes.len() - 1,
            (Dialect::Standard, None) => unreserved(byte) || b":/?#[]@!&'()+,;=%".contains(&byte),
            (Dialect::Google, Some(_)) => false,
            (Dialect::Google, None) => byte < 0x80 && (is_pattern || (0x21..0x7F).contains(&byte)),
            _ => escape != Some(b'/'),
        };
        out += &if raw {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        };
        at += if escape.is_some() { 3 } else { 1 };
    }
    out
}

fn without_dots(text: &str) -> String {
    let (path, query) = text.split_at(text.find('?').unwrap_or(text.len()));
    let mut kept = Vec::new();
    for segment in path.split('/').skip(1) {
        match segment {
            ".." => drop(kept.pop()),
            "." => {}
            _ => kept.push(segment),
        }
    }
    kept.extend((path.ends_with("/.") || path.ends_with("/..")).then_some(""));
    format!("/{}{query}", kept.join("/"))
}

fn loosen(text: &str) -> String {
    let (path, query) = text.split_at(text.find('?').unwrap_or(text.len()));
    format!("{path}{}", query.replace("%3A", ":").replace("%2F", "/"))
}

fn glob(pattern: &[u8], text: &[u8]) -> bool {
    match pattern {
        [] => true,
        [b'$'] => text.is_empty(),
        [b'*', rest @ ..] => (0..=text.len()).any(|skip| glob(rest, &text[skip..])),
        [first, rest @ ..] => text.first() == Some(first) && glob(rest, &text[1..]),
    }
}

/// Whether the path is allowed, and the position of the deciding rule.
fn decide(rules: &[(bool, String)], path: &str, dialect: Dialect) -> (bool, Option<usize>) {
    let path = normal(path, dialect, false);
    let mut matches = Vec::new();
    for (position, (allow, written)) in rules.iter().enumerate() {
        let (mut pattern, mut path) = (normal(written, dialect, true), path.clone());
        if dialect == Dialect::Standard {
            (pattern, path) = (loosen(&pattern), without_dots(&path));
            if pattern
                .split_once('?')
                .is_some_and(|(_, query)| query.contains([':', '/']))
            {
                path = loosen(&path);
            }
        }
        let (folder, page) = pattern.split_at(pattern.rfind('/').unwrap_or(0));
        let folder = (dialect == Dialect::Google && *allow && page.starts_with("/index.htm"))
            .then(|| format!("{folder}/$"));
        for pattern in [pattern].into_iter().chain(folder) {
            if matches!(dialect, Dialect::Draft1996 | Dialect::Original1994) {
                if written.starts_with('/')
                    && path.starts_with(&pattern)
                    && !(*allow && dialect == Dialect::Original1994)
                {
                    return (*allow, Some(position));
                }
            } else if written.starts_with(['/', '*']) && glob(pattern.as_bytes(), path.as_bytes()) {
                matches.push((pattern.len(), *allow, std::cmp::Reverse(position)));
            }
        }
    }
    matches
        .into_iter()
        .max()
        .map_or((true, None), |(_, allow, position)| {
            (allow, Some(position.0))
        })
}

fn text(most: usize) -> impl Strategy<Value = String> {
    const COMMON: &[&str] = &["a", "b", "/", "abab", "/aaaaaaa", "*", "?"];
    const RARE: &[&str] = &[
        "$",
        "%",
        "%61",
        "%2f",
        "%2F",
        "%3A",
        ":",
        "%2A",
        "%24",
        "é",
        "%c3%a9",
        ".",
        "/../",
        "%2e",
        "|",
        "~",
        "^",
        "<",
        ">",
        "`",
        "\\",
        "{",
        "_",
        "\"",
        "!",
        "[",
        "@",
        "=",
        "/index.html",
        "/a-segment-longer-than-one-window",
    ];
    vec(prop_oneof![5 => select(COMMON), 1 => select(RARE)], 0..most)
        .prop_map(|pieces| pieces.concat())
}

fn rule() -> impl Strategy<Value = (bool, String)> {
    let (start, end) = (
        select(&["/", "/", "/", "/aba", "*", ""][..]),
        select(&["", "", "", "$"][..]),
    );
    (
        any::<bool>(),
        (start, text(5), end).prop_map(|(start, middle, end)| format!("{start}{middle}{end}")),
    )
}

#[test]
fn what_needs_rewriting_is_noticed_at_every_place_in_a_url() {
    let rules = ["/*%3C", "/*%2A", "/*b", "/*c$"].map(|value| (false, value.to_owned()));
    let body = rules
        .iter()
        .fold("User-agent: *".to_owned(), |body, (_, value)| {
            body + "\nDisallow: " + value
        });
    let tuned = Rules::parse(body, &Agent::new("mybot"));
    for piece in ["<", "*", "%62", "c#", "/b/../", "/b/..", "/b/..?", "/b/.x"] {
        for (before, after) in (0..100).flat_map(|before| (0..40).map(move |after| (before, after)))
        {
            let path = format!("/{}{piece}{}", "a".repeat(before), "a".repeat(after));
            let expected = decide(&rules, path.split('#').next().unwrap(), Dialect::Standard).0;
            assert_eq!(tuned.allows(&path), expected, "{path}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(9309), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_tuned_matcher_agrees_with_the_naive_one(rules in prop_oneof![9 => vec(rule(), 0..40), 1 => vec(rule(), 150..250)], tails in vec(text(7), 12)) {
        let lines = rules.iter().map(|(allow, value)| format!("{}: {value}\n", if *allow { "Allow" } else { "Disallow" }));
        let body = format!("User-agent: *\n{}", lines.collect::<String>());
        let near_rules = rules.iter().zip(&tails).map(|((_, value), tail)| value.replace('*', tail).replace('$', ""));
        let paths: Vec<_> = near_rules.chain(tails.clone()).map(|path| format!("/{}", path.trim_start_matches('/'))).collect();
        for dialect in Dialect::ALL {
            let agent = Agent::new("mybot").with_dialect(dialect);
            let indexed = Rules::parse(&body, &agent);
            (0..100).for_each(|_| _ = indexed.allows("/"));
            for path in &paths {
                let (allowed, position) = decide(&rules, path, dialect);
                for tuned in [&indexed, &Rules::parse(&body, &agent)] {
                    let verdict = tuned.check(format!("https://example.com{path}"));
                    let expected = (allowed, position.map(|position| position as u32 + 2));
                    prop_assert_eq!((verdict.allowed, verdict.line), expected, "{} in {}", path, dialect);
                    prop_assert_eq!(tuned.allows(path), allowed);
                }
            }
        }
    }

    /// A leading blank sends a line down the scanner's general path, and must change nothing.
    #[test]
    fn plain_and_general_lines_read_alike(lines in vec(vec(select(vec![
        &b"User-agent:"[..], b"disallow:", b"ALLOW:", b"Sitemap:", b"crawl-delay:", b" ", b"\t", b"*", b"/a", b"mybot", b",", b"#",
        b"\xC2\xA0", b"\xFF", b"\0", b":", b"5", b"a-word-that-is-longer-than-one-window",
    ]), 0..5), 0..12)) {
        let body = |indent: &[u8]| lines.iter().flat_map(|line| [indent, &line.concat(), b"\n"].concat()).collect::<Vec<u8>>();
        for dialect in Dialect::ALL {
            let agent = Agent::new("mybot").with_dialect(dialect);
            let read = |body: Vec<u8>| format!("{:?} {:?}", RobotsTxt::parse_as(&body, dialect), Rules::parse(&body, &agent));
            prop_assert_eq!(read(body(b"")), read(body(b" ")));
        }
    }
}
