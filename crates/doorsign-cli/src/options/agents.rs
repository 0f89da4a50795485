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
    /// The robots asked for, or those named by `otherwise`.
    pub fn or(&self, otherwise: &[&str]) -> Result<Vec<NamedAgent>, UnknownPurpose> {
        let typed: Vec<&str> = self.agents.iter().map(String::as_str).collect();
        let mut all: Vec<NamedAgent> = Vec::new();
        for text in if typed.is_empty() { otherwise } else { &typed } {
            for named in self.expand(text)? {
                if all.iter().all(|other| other.typed != named.typed) {
                    all.push(named);
                }
            }
        }
        Ok(all)
    }

    pub fn expand(&self, text: &str) -> Result<Vec<NamedAgent>, UnknownPurpose> {
        let named = |typed: &str| {
            let agent = Agent::new(typed);
            NamedAgent {
                typed: typed.to_owned(),
                agent: self.dialect.into_iter().fold(agent, Agent::with_dialect),
            }
        };
        if !text.starts_with('@') {
            return Ok(vec![named(text)]);
        }
        Ok(Catalogue::builtin().with_purpose(text.parse()?).map(|robot| named(&robot.name)).collect())
    }
}
