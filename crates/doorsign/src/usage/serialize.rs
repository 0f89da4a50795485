//! The shape of a [`Usage`] in JSON.

use serde::{Serialize, Serializer};

use super::{Usage, Use};

#[derive(Serialize)]
struct UsageFields<'a> {
    search: UseAnswer,
    ai_input: UseAnswer,
    ai_training: UseAnswer,
    sources: DecidingSources<'a>,
    licenses: &'a [String],
    tdm_policy: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum UseAnswer {
    Yes,
    No,
    Unstated,
}

/// The sign that decided each use. An unstated use is left out.
#[derive(Serialize)]
struct DecidingSources<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    ai_input: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ai_training: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<&'a str>,
}

impl Usage {
    fn answer(&self, what: Use) -> UseAnswer {
        match self.allows(what) {
            Some(true) => UseAnswer::Yes,
            Some(false) => UseAnswer::No,
            None => UseAnswer::Unstated,
        }
    }

    fn deciding_source(&self, what: Use) -> Option<&str> {
        self.deciding(what).map(|signal| signal.source.as_str())
    }
}

impl Serialize for Usage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = UsageFields {
            search: self.answer(Use::Search),
            ai_input: self.answer(Use::AiInput),
            ai_training: self.answer(Use::AiTraining),
            sources: DecidingSources {
                ai_input: self.deciding_source(Use::AiInput),
                ai_training: self.deciding_source(Use::AiTraining),
                search: self.deciding_source(Use::Search),
            },
            licenses: self.licenses(),
            tdm_policy: self.tdm_policy(),
        };
        fields.serialize(serializer)
    }
}
