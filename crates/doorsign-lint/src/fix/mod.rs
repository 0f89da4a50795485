//! Applies fixes in rounds until none is left.

mod apply;
mod neutral;

use std::collections::BTreeMap;

pub use self::apply::{Applied, FixError, apply};
use crate::{Fix, Options, Safety, lint_robots};

/// Each attempt lints or proves the whole file again, so their number is bounded by the bytes that they read.
const MAX_BYTES_READ: usize = 32 << 20;
const MAX_ATTEMPTS: usize = 1000;

/// A file after its fixes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    /// The new content.
    pub body: Vec<u8>,
    /// How many fixes each lint made.
    pub counts: BTreeMap<&'static str, usize>,
    /// How many fixes are still on offer, because they could not be proved or the work limit was reached.
    pub left: usize,
}

/// A fix, with the code of the lint that offers it.
struct Offer {
    code: &'static str,
    fix: Fix,
}

/// Makes all the safe fixes through [`apply`], and the unsafe ones too if `riskiest` is [`Safety::Unsafe`].
///
/// One fix can overlap another or reveal a new finding, so the file is linted again after each round.
///
/// ```
/// use doorsign_lint::{Options, Safety, fix};
/// let body = b"User-agent: *\r\nDisalow /a/ # ours\r\nDisallow: b/\r\n";
/// let fixed = fix(body, Safety::Safe, &Options::default());
/// assert_eq!(fixed.body, b"User-agent: *\r\nDisallow: /a/ # ours\r\nDisallow: b/\r\n");
/// ```
pub fn fix(body: &[u8], riskiest: Safety, options: &Options) -> Fixed {
    let affordable_attempts = MAX_BYTES_READ / body.len().max(1);
    let mut attempts_left = affordable_attempts.min(MAX_ATTEMPTS);
    let mut body = body.to_vec();
    let mut counts = BTreeMap::new();
    loop {
        let offers = offers(&body, riskiest, options);
        let Some(round) = apply_some(&body, &offers, &mut attempts_left) else {
            return Fixed {
                body,
                counts,
                left: offers.len(),
            };
        };
        for code in round.codes {
            *counts.entry(code).or_default() += 1;
        }
        body = round.body;
    }
}

fn offers(body: &[u8], riskiest: Safety, options: &Options) -> Vec<Offer> {
    let mut offers = Vec::new();
    for finding in lint_robots(body, options) {
        if let Some(fix) = finding.fix
            && fix.safety <= riskiest
        {
            offers.push(Offer {
                code: finding.code,
                fix,
            });
        }
    }
    offers
}

/// The result of one successful attempt.
struct Round {
    body: Vec<u8>,
    /// The lint's code for each fix that was made.
    codes: Vec<&'static str>,
}

/// Applies all the offers if it can. Otherwise it halves them, so that one bad fix does not hold back the rest.
fn apply_some(body: &[u8], offers: &[Offer], attempts_left: &mut usize) -> Option<Round> {
    if offers.is_empty() || *attempts_left == 0 {
        return None;
    }
    *attempts_left -= 1;
    let fixes: Vec<&Fix> = offers.iter().map(|offer| &offer.fix).collect();
    match apply(body, &fixes) {
        Ok(applied) if applied.body != body => {
            let codes = applied
                .made
                .iter()
                .map(|&position| offers[position].code)
                .collect();
            Some(Round {
                body: applied.body,
                codes,
            })
        }
        Err(FixError::NotNeutral) if offers.len() > 1 => {
            let (first, second) = offers.split_at(offers.len() / 2);
            apply_some(body, first, attempts_left)
                .or_else(|| apply_some(body, second, attempts_left))
        }
        _ => None,
    }
}
