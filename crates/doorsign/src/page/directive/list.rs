//! Splits the content of a robots meta tag or an X-Robots-Tag header into directives.
//!
//! No standard defines these lists, and their punctuation is ambiguous. A colon can introduce an
//! argument (`max-snippet: 50`) or follow a robot's name (`googlebot: noindex`). Commas and spaces
//! separate directives, but also occur in dates. The known directive names settle each case.

use super::rule::{NameWithArgument, is_directive_name};
use super::{Directive, Rule, SignSource};

/// No real page has this many directives. The limit bounds the memory that a hostile page can take.
const MAX_DIRECTIVES: usize = 1000;
/// No date has more words than this.
const MAX_ARGUMENT_WORDS: usize = 8;

/// Appends the directives of a list to `directives`. `agent` is the robot that the list is for.
///
/// In a header, `name:` before a directive addresses that robot until the next such name.
pub(in crate::page) fn parse_list<'a>(
    list: &'a str,
    mut agent: Option<&'a str>,
    source: SignSource,
    directives: &mut Vec<Directive>,
) {
    let mut rest = list.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let (token, after) = next_token(rest, source);
        match token {
            Token::Addressee(name) => agent = name,
            Token::Directive { rule, text } => {
                if has_room(directives, rule, agent) {
                    directives.push(Directive {
                        rule,
                        text: text.to_owned(),
                        agent: agent.map(str::to_owned),
                        source,
                    });
                }
            }
            Token::StrayColon => {}
        }
        rest = after.trim_start_matches(is_separator);
    }
}

enum Token<'a> {
    /// The robot that the following directives are for. `None` means every robot.
    Addressee(Option<&'a str>),
    Directive {
        rule: Rule,
        text: &'a str,
    },
    StrayColon,
}

/// Reads the token at the start of `text`, and returns it with the text that follows it.
fn next_token(text: &str, source: SignSource) -> (Token<'_>, &str) {
    let word = first_word(text);
    let after_word = &text[word.len()..];
    let name_with_argument = NameWithArgument::parse(word);

    let Some(after_colon) = after_word.trim_start().strip_prefix(':') else {
        let rule = match name_with_argument {
            Some(_) => Rule::Invalid,
            None => rule_or_unknown(word),
        };
        return directive_before(after_word, text, rule);
    };
    let after_colon = after_colon.trim_start();

    if let Some(name) = name_with_argument {
        let (rule, after_argument) = read_argument(name, after_colon);
        return directive_before(after_argument, text, rule);
    }
    if !is_directive_name(first_word(after_colon)) {
        // The next word is an argument that we cannot interpret, as in `future-rule: 5`.
        return directive_before(skip_to_separator(after_colon), text, rule_or_unknown(word));
    }
    if source == SignSource::Header && !is_directive_name(word) {
        let addressee = match word {
            "" | "*" | "robots" => None,
            name => Some(name),
        };
        return (Token::Addressee(addressee), after_colon);
    }
    // The colon only separates two directives, as in `noindex: nofollow`.
    if word.is_empty() {
        (Token::StrayColon, after_colon)
    } else {
        directive_before(after_word, text, rule_or_unknown(word))
    }
}

/// Makes a token of the part of `text` that comes before its suffix `rest`.
fn directive_before<'a>(rest: &'a str, text: &'a str, rule: Rule) -> (Token<'a>, &'a str) {
    let token = match &text[..text.len() - rest.len()] {
        ":" => Token::StrayColon,
        text => Token::Directive { rule, text },
    };
    (token, rest)
}

/// Reads the argument at the start of `text`, and returns the rule with the text that follows.
///
/// A date may hold commas and spaces, so the argument is the longest run of words that is valid.
/// If none is valid, the invalid argument reaches to the next comma or semicolon.
fn read_argument(name: NameWithArgument, text: &str) -> (Rule, &str) {
    let ends = possible_argument_ends(text);
    for &end in ends.iter().rev() {
        if let Some(rule) = name.rule(&text[..end]) {
            return (rule, &text[end..]);
        }
    }
    let end = ends
        .into_iter()
        .rfind(|&end| !text[..end].contains([',', ';']))
        .unwrap_or(0);
    (Rule::Invalid, &text[end..])
}

/// The offset at which each word ends, up to the next directive's name.
fn possible_argument_ends(text: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut rest = text;
    while !rest.is_empty() && ends.len() < MAX_ARGUMENT_WORDS {
        // The first word is always taken, because `none` is an argument as well as a name.
        if !ends.is_empty() && is_directive_name(first_word(rest)) {
            break;
        }
        rest = skip_to_separator(rest);
        ends.push(text.len() - rest.len());
        rest = rest.trim_start_matches(is_separator);
    }
    ends
}

/// Whether another directive may be stored.
///
/// Past the limit, each new valid directive is still kept once, up to twice the limit. Otherwise a
/// thousand unknown words could hide a `noindex`.
fn has_room(directives: &[Directive], rule: Rule, agent: Option<&str>) -> bool {
    if directives.len() < MAX_DIRECTIVES {
        return true;
    }
    if directives.len() >= 2 * MAX_DIRECTIVES || matches!(rule, Rule::Unknown | Rule::Invalid) {
        return false;
    }
    let is_repeated = directives[MAX_DIRECTIVES..]
        .iter()
        .any(|kept| kept.rule == rule && kept.agent.as_deref() == agent);
    !is_repeated
}

fn rule_or_unknown(word: &str) -> Rule {
    Rule::of_word(word).unwrap_or(Rule::Unknown)
}

fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';') || character.is_whitespace()
}

/// The text before the first separator or colon.
fn first_word(text: &str) -> &str {
    let end = text.find(|character| is_separator(character) || character == ':');
    &text[..end.unwrap_or(text.len())]
}

fn skip_to_separator(text: &str) -> &str {
    &text[text.find(is_separator).unwrap_or(text.len())..]
}
