//! `--agent` and `--dialect`.

use anyhow::{Error, Result, bail};
use doorsign::{Agent, Dialect};

use crate::output;

#[derive(clap::Args)]
pub struct AgentOptions {
    /// Whose rules to judge: a name, a whole User-Agent header, or a purpose such as @search or @ai-training. Repeats, or takes commas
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
        Self {
            agents,
            dialect: None,
        }
    }

    /// The robots asked for, or else those with these names.
    pub fn or_named(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<NamedAgent>> {
        if self.agents.is_empty() {
            return Ok(names
                .into_iter()
                .map(|name| self.named(name.as_ref()))
                .collect());
        }
        let mut seen = std::collections::HashSet::new();
        let all = self
            .agents
            .iter()
            .map(|text| self.expand(text))
            .collect::<Result<Vec<_>>>()?;
        Ok(all
            .into_iter()
            .flatten()
            .filter(|named| seen.insert(named.typed.clone()))
            .collect())
    }

    pub fn expand(&self, text: &str) -> Result<Vec<NamedAgent>> {
        Ok(names_in(text)?
            .into_iter()
            .map(|name| self.named(name))
            .collect())
    }

    fn named(&self, typed: &str) -> NamedAgent {
        NamedAgent {
            typed: typed.to_owned(),
            agent: self
                .dialect
                .into_iter()
                .fold(Agent::new(typed), Agent::with_dialect),
        }
    }
}

fn names_in(text: &str) -> Result<Vec<&str>> {
    let names = doorsign::agent::expand(text).map_err(Error::msg)?;
    for (name, meant) in names
        .iter()
        .filter_map(|name| Some((name, doorsign_lint::robot_meant_by(name)?)))
    {
        output::warning(format_args!(
            "{name} is judged as an unknown robot; did you mean {meant}?"
        ));
    }
    Ok(names)
}

/// For a command that has room for one robot only.
pub fn one_agent(text: &str) -> Result<String> {
    match names_in(text)?[..] {
        [name] if !text.starts_with('@') => Ok(name.to_owned()),
        _ => bail!("this command takes one robot; give its name"),
    }
}
