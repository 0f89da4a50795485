#![no_main]

use doorsign::usage::Usage;
use doorsign::{Agent, Dialect, Rules};
use doorsign_lint::{Options, Safety, fix};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let paths = || {
        bytes
            .split(u8::is_ascii_whitespace)
            .filter(|word| word.starts_with(b"/"))
            .take(20)
    };
    let agent = Agent::new("ExampleBot");
    for dialect in [
        Dialect::Standard,
        Dialect::Google,
        Dialect::Draft1996,
        Dialect::Original1994,
    ] {
        let agent = agent.clone().with_dialect(dialect);
        let indexed = Rules::parse(bytes, &agent);
        for path in paths() {
            // Rules build an index once they have been asked a few times.
            assert_eq!(indexed.check(path), Rules::parse(bytes, &agent).check(path));
            Usage::of_rules(&indexed, &String::from_utf8_lossy(path));
        }
    }
    let fixed = fix(bytes, Safety::Safe, &Options::default()).body;
    let before = Rules::parse(bytes, &agent);
    let after = Rules::parse(&fixed, &agent);
    for path in paths() {
        assert_eq!(before.allows(path), after.allows(path));
    }
});
