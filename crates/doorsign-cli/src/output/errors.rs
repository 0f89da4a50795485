//! Puts an error and its causes into one message.

use std::error::Error;

/// An error's message, followed by those of its causes.
///
/// Some errors quote their root cause themselves. The causes between add nothing then, and are left out.
pub fn describe_error(error: &dyn Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    let causes: Vec<String> = causes.map(ToString::to_string).collect();
    let mut message = error.to_string();
    let Some(root_cause) = causes.last() else {
        return message;
    };
    for cause in &causes {
        if message.contains(root_cause) {
            break;
        }
        if !message.contains(cause) {
            message.push_str(": ");
            message.push_str(cause);
        }
    }
    message
}

#[test]
fn each_cause_is_given_once() {
    let root = || anyhow::anyhow!("disk full");
    let plain = root().context("cannot save").context("a.db");
    assert_eq!(
        describe_error(plain.as_ref()),
        "a.db: cannot save: disk full"
    );
    let quoting = root()
        .context("inner detail")
        .context("cannot save (disk full); free some space");
    assert_eq!(
        describe_error(quoting.as_ref()),
        "cannot save (disk full); free some space"
    );
}
