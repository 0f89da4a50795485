//! The fields that are added to each row of an annotated table.

use doorsign::{Agent, Reason};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::Decision;

/// The decision on one row, as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotation<'a> {
    /// Whether the row passes the filter.
    pub allowed: bool,
    /// Why it does or does not.
    pub reason: Reason,
    /// The deciding rule or AI-use signal, as written.
    pub rule: Option<String>,
    /// When the deciding robots.txt was captured, in ISO 8601.
    pub captured: Option<String>,
    /// The name of the robot that the reason is about.
    pub agent: Option<&'a str>,
}

pub(super) struct Field<'a> {
    pub name: &'static str,
    pub value: FieldValue<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum FieldValue<'a> {
    Flag(bool),
    Text(Option<&'a str>),
}

impl<'a> Annotation<'a> {
    /// `allowed` is separate from the decision, because a filter may keep rows about which nothing is known.
    pub fn new(decision: &Decision<'a>, allowed: bool) -> Self {
        Self {
            allowed,
            reason: decision.reason,
            rule: decision.rule(),
            captured: decision.captured.map(|date| format!("{date:.0}")),
            agent: decision.agent.map(Agent::name),
        }
    }

    /// This is the one list of fields, from which the header, the cells and the serialised form all follow.
    ///
    /// It takes the place of a derived `Serialize`, because a table may force other names on the fields.
    pub(super) fn fields(&self) -> [Field<'_>; 5] {
        [
            Field::flag("allowed", self.allowed),
            Field::text("reason", Some(self.reason.name())),
            Field::text("rule", self.rule.as_deref()),
            Field::text("captured", self.captured.as_deref()),
            Field::text("agent", self.agent),
        ]
    }

    pub(super) fn field_names() -> Vec<&'static str> {
        let sample = Self::new(&Decision::without_capture(Reason::NoCapture), false);
        sample.fields().iter().map(|field| field.name).collect()
    }
}

impl<'a> Field<'a> {
    fn flag(name: &'static str, flag: bool) -> Self {
        let value = FieldValue::Flag(flag);
        Self { name, value }
    }

    fn text(name: &'static str, text: Option<&'a str>) -> Self {
        let value = FieldValue::Text(text);
        Self { name, value }
    }
}

impl Serialize for Annotation<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = self.fields();
        let mut object = serializer.serialize_struct("Annotation", fields.len())?;
        for field in &fields {
            object.serialize_field(field.name, &field.value)?;
        }
        object.end()
    }
}
