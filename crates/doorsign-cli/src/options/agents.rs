//! `--agent` and `--dialect`.

use doorsign::agent::{Catalogue, UnknownPurpose};
use doorsign::{Agent, Dialect};

#[derive(clap::Args)]
pub struct AgentOptions {
    /// Whose rules to judge: a name, a whole User-Agent header, or a purpose such as @search or @ai-training. Repeats
    #[arg(long = "agent", short = 'a', value_name = "ROBOT")]
    pub agents: Vec<String>,
    /// Read robots.txt as standard, google, 1996 or 1994, instead of as each robot does
    #[arg(long)]
    dialect: Option<Dialect>,
}

#[derive(Clone)]
pub struct NamedAgent {
    pub typed: String,
    pub agent: Agent,
}

impl AgentOptions {
    pub fn of(agents: Vec<String>) -> Self {
        Self { agents, dialect: None }
    }

    /// The robots asked for, or else those with these names.
    pub fn or_named(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<NamedAgent>, UnknownPurpose> {
        if self.agents.is_empty() {
            return Ok(names.into_iter().map(|name| self.named(name.as_ref())).collect());
        }
        let mut seen = std::collections::HashSet::new();
        let all = self.agents.iter().map(|text| self.expand(text)).collect::<Result<Vec<_>, _>>()?;
        Ok(all.into_iter().flatten().filter(|named| seen.insert(named.typed.clone())).collect())
    }

    pub fn expand(&self, text: &str) -> Result<Vec<NamedAgent>, UnknownPurpose> {
        if text.contains(',') && !text.contains(['/', '(']) {
            let each =
                text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(|name| self.expand(name));
            return Ok(each.collect::<Result<Vec<_>, _>>()?.concat());
        }
        if !text.starts_with('@') {
            return Ok(vec![self.named(text)]);
        }
        Ok(Catalogue::builtin().with_purpose(text.parse()?).map(|robot| self.named(&robot.name)).collect())
    }

    fn named(&self, typed: &str) -> NamedAgent {
        NamedAgent {
            typed: typed.to_owned(),
            agent: self.dialect.into_iter().fold(Agent::new(typed), Agent::with_dialect),
        }
    }
}
