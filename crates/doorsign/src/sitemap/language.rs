//! The codes of languages, scripts and regions that search engines accept.

use std::cmp::Ordering;

/// ISO 639-1, and `iw`, the old code for Hebrew, which Google itself still uses.
const LANGUAGES: &str = "\
    aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv \
    cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr \
    ht hu hy hz ia id ie ig ii ik io is it iu iw ja jv ka kg ki kj kk kl km kn ko kr ks ku kv \
    kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr \
    nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq \
    sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh \
    yi yo za zh zu";

/// ISO 3166-1 alpha-2. It has no `UK`, `EU` or `UN`.
const REGIONS: &str = "\
    AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ \
    BR BS BT BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM \
    DO DZ EC EE EG EH ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS \
    GT GU GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN \
    KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ \
    MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM \
    PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV \
    SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI \
    VN VU WF WS YE YT ZA ZM ZW";

/// ISO 15924.
const SCRIPTS: &str = "\
    Adlm Afak Aghb Ahom Arab Aran Armi Armn Avst Bali Bamu Bass Batk Beng Bhks Blis Bopo Brah \
    Brai Bugi Buhd Cakm Cans Cari Cham Cher Cirt Copt Cprt Cyrl Cyrs Deva Dsrt Dupl Egyd Egyh \
    Egyp Elba Ethi Geok Geor Glag Goth Gran Grek Gujr Guru Hanb Hang Hani Hano Hans Hant Hatr \
    Hebr Hira Hluw Hmng Hrkt Hung Inds Ital Jamo Java Jpan Jurc Kali Kana Khar Khmr Khoj Kitl \
    Kits Knda Kore Kpel Kthi Lana Laoo Latf Latg Latn Leke Lepc Limb Lina Linb Lisu Loma Lyci \
    Lydi Mahj Mand Mani Marc Maya Mend Merc Mero Mlym Modi Mong Moon Mroo Mtei Mult Mymr Narb \
    Nbat Newa Nkgb Nkoo Nshu Ogam Olck Orkh Orya Osge Osma Palm Pauc Perm Phag Phli Phlp Phlv \
    Phnx Piqd Plrd Prti Rjng Roro Runr Samr Sara Sarb Saur Sgnw Shaw Shrd Sidd Sind Sinh Sora \
    Sund Sylo Syrc Syre Syrj Syrn Tagb Takr Tale Talu Taml Tang Tavt Telu Teng Tfng Tglg Thaa \
    Thai Tibt Tirh Ugar Vaii Visp Wara Wole Xpeo Xsux Yiii Zinh Zmth Zsye Zsym Zxxx Zyyy Zzzz";

/// Whether a list has a code, in any case.
///
/// A sitemap can hold a million codes, so this is a binary search. That works on a string because each
/// list is sorted, its codes have one length, and one space separates them.
fn is_listed(code: &str, list: &str) -> bool {
    let code_length = list.find(' ').unwrap_or(list.len());
    let stride = code_length + 1;
    let mut candidates = 0..list.len().div_ceil(stride);
    while !candidates.is_empty() {
        let middle = candidates.start.midpoint(candidates.end);
        let start = middle * stride;
        let listed = &list[start..start + code_length];
        match lower_case(code).cmp(lower_case(listed)) {
            Ordering::Equal => return true,
            Ordering::Less => candidates.end = middle,
            Ordering::Greater => candidates.start = middle + 1,
        }
    }
    false
}

fn lower_case(code: &str) -> impl Iterator<Item = u8> {
    code.bytes().map(|byte| byte.to_ascii_lowercase())
}

/// Whether a code is one of ISO 639-1, in any case.
pub fn is_language(code: &str) -> bool {
    is_listed(code, LANGUAGES)
}

pub(super) fn is_region(code: &str) -> bool {
    is_listed(code, REGIONS)
}

/// Whether a text has the shape of a three-letter language or country code. They are too many to list.
pub(super) fn is_three_letter_code(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// What is wrong with an hreflang value, in words that follow it. A valid one is `language[-script][-region]`.
pub(super) fn hreflang_problem(code: &str) -> Option<&'static str> {
    if code.eq_ignore_ascii_case("x-default") {
        return None;
    }
    let mut parts = code.split('-').peekable();
    let language = parts.next().unwrap_or_default();
    if !is_language(language) {
        return Some(if is_region(language) {
            "starts with a country, not a language; put an ISO 639-1 code first, as in ja or en-US"
        } else {
            "does not start with a language; give an ISO 639-1 code, as in ja or en-US"
        });
    }
    // A script and a region are both optional. Any part that is left after them is unknown.
    parts.next_if(|part| is_listed(part, SCRIPTS));
    parts.next_if(|part| is_region(part));
    if parts.next().is_some() {
        return Some("has an unknown region or script; give an ISO 3166-1 code, as in en-GB");
    }
    None
}

#[test]
fn every_listed_code_is_found() {
    for list in [LANGUAGES, REGIONS, SCRIPTS] {
        for code in list.split(' ') {
            assert!(is_listed(code, list), "{code}");
        }
    }
}
