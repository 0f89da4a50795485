//! Who is asking: a robot's name, its reading of robots.txt, and the catalogue of known robots.

mod catalogue;
mod choice;
mod header;
mod purpose;
mod robot;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use catalogue::Catalogue;
pub use choice::expand;
pub use purpose::{Purpose, UnknownPurpose};
pub use robot::Robot;

use crate::Dialect;

/// A robot, as robots.txt and page directives address it.
///
/// ```
/// use doorsign::{Agent, Dialect};
/// let agent = Agent::new("Mozilla/5.0 (compatible; ExampleBot/1.0; +https://example.com/bot)");
/// assert_eq!((agent.name(), agent.dialect()), ("ExampleBot", Dialect::Standard));
/// assert_eq!(Agent::new("googlebot").dialect(), Dialect::Google);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agent {
    name: Arc<str>,
    dialect: Dialect,
    robot: Option<Arc<Robot>>,
    /// A dialect was named, so the robot's habits in reading robots.txt do not apply.
    plain: bool,
    /// A bit for the low six bits of each byte that can start a value which names this robot.
    initials: u64,
}

impl Agent {
    /// Takes a product token or a whole User-Agent header. A robot in the catalogue gets its operator's reading.
    ///
    /// ```
    /// use doorsign::Agent;
    /// assert_eq!(Agent::new("Scrapy/2.20 (+https://scrapy.org)").name(), "Scrapy");
    /// assert_eq!(Agent::new("Sogou web spider").name(), "Sogou web spider");
    /// ```
    pub fn new(name_or_header: &str) -> Self {
        let text = name_or_header.trim();
        let is_header = text.contains(['/', '(']);
        if is_header && let Some(robot) = Catalogue::builtin().identify(text) {
            return robot.into();
        }
        let name = if is_header {
            header::product(text)
        } else {
            text
        };
        Self::build(
            if name.is_empty() { "*" } else { name },
            catalogue::find_builtin(name),
        )
    }

    fn build(name: &str, robot: Option<Robot>) -> Self {
        let dialect = robot
            .as_ref()
            .map_or(Dialect::Standard, |robot| robot.dialect);
        let mut agent = Self {
            name: name.into(),
            dialect,
            robot: robot.map(Arc::new),
            plain: false,
            initials: 0,
        };
        let initials = agent.names().filter_map(|name| name.bytes().next());
        let both_cases =
            initials.flat_map(|byte| [byte.to_ascii_lowercase(), byte.to_ascii_uppercase()]);
        agent.initials = both_cases.fold(0, |bits, byte| bits | 1 << (byte & 63));
        agent
    }

    /// The robot that no group names.
    ///
    /// ```
    /// assert_eq!(doorsign::Agent::unnamed(), doorsign::Agent::new("*"));
    /// ```
    pub fn unnamed() -> Self {
        Self::build("*", None)
    }

    /// That dialect's plain reading, with no fallback names and no exemption from `*`.
    ///
    /// ```
    /// use doorsign::{Agent, Dialect};
    /// assert!(Agent::new("Googlebot-Image").with_dialect(Dialect::Google).names().eq(["Googlebot-Image"]));
    /// ```
    #[must_use]
    pub fn with_dialect(self, dialect: Dialect) -> Self {
        Self {
            dialect,
            plain: true,
            ..self
        }
    }

    /// The product token, or `*`.
    ///
    /// ```
    /// assert_eq!(doorsign::Agent::new("ExampleBot/2.1").name(), "ExampleBot");
    /// ```
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How the robot reads robots.txt.
    ///
    /// ```
    /// assert_eq!(doorsign::Agent::new("Funnelback").dialect().name(), "1994");
    /// ```
    #[inline]
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The names whose groups it looks for before `*`, closest first.
    ///
    /// ```
    /// assert!(doorsign::Agent::new("bingbot").names().eq(["bingbot", "msnbot"]));
    /// ```
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let fallback = self.habits().map_or(&[][..], |robot| &robot.fallback);
        // Names are counted in the bits of a word.
        let own = Some(&*self.name).filter(|&name| name != "*");
        own.into_iter()
            .chain(fallback.iter().map(String::as_str))
            .take(16)
    }

    /// What the catalogue knows of it.
    ///
    /// ```
    /// assert_eq!(doorsign::Agent::new("GPTBot").robot().unwrap().operator.as_deref(), Some("OpenAI"));
    /// ```
    pub fn robot(&self) -> Option<&Robot> {
        self.robot.as_deref()
    }

    fn habits(&self) -> Option<&Robot> {
        self.robot().filter(|_| !self.plain)
    }

    pub(crate) fn ignores_default(&self) -> bool {
        self.habits().is_some_and(|robot| robot.ignores_default)
    }

    pub(crate) fn inherits_delay(&self) -> bool {
        self.habits().is_some_and(|robot| robot.inherits_delay)
    }

    #[inline]
    pub(crate) fn may_start_name(&self, byte: u8) -> bool {
        self.initials >> (byte & 63) & 1 != 0
    }
}

impl Hash for Agent {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl From<&Robot> for Agent {
    fn from(robot: &Robot) -> Self {
        Self::build(&robot.name, Some(robot.clone()))
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
