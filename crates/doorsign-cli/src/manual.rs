//! `doorsign completions` and `doorsign man`, both made from the argument definitions.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;

use crate::{Outcome, output};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  doorsign completions bash > ~/.local/share/bash-completion/completions/doorsign"
)]
pub struct Completions {
    /// The shell to complete for
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  doorsign man --out ~/.local/share/man/man1")]
pub struct Man {
    /// Write a page for every command into this folder, instead of the main page to standard output
    #[arg(long, short, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

fn definitions() -> Command {
    crate::Arguments::command().disable_help_subcommand(true)
}

pub fn completions(arguments: &Completions) -> Result<Outcome> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut definitions(), "doorsign", &mut script);
    output::print(&script)?;
    Ok(Outcome::Fine)
}

pub fn man(arguments: &Man) -> Result<Outcome> {
    let Some(folder) = &arguments.out else {
        let mut page = Vec::new();
        clap_mangen::Man::new(definitions()).render(&mut page)?;
        output::print(&page)?;
        return Ok(Outcome::Fine);
    };
    std::fs::create_dir_all(folder).map_err(doorsign_files::naming(folder, "write"))?;
    clap_mangen::generate_to(definitions(), folder)
        .map_err(doorsign_files::naming(folder, "write"))?;
    output::note(format_args!(
        "wrote the manual pages into {}",
        folder.display()
    ));
    Ok(Outcome::Fine)
}

#[test]
fn every_command_has_an_example_and_each_letter_one_meaning() {
    let mut commands = vec![definitions()];
    let mut meanings = std::collections::HashMap::new();
    while let Some(command) = commands.pop() {
        let help = command.get_after_help().map(ToString::to_string);
        let has_example = help.is_some_and(|help| help.contains("Example"));
        assert!(command.has_subcommands() || has_example, "{command}");
        for option in command.get_arguments() {
            let Some(letter) = option.get_short() else {
                continue;
            };
            let name = option.get_long().map(str::to_owned);
            let first_meaning = meanings.entry(letter).or_insert(name.clone());
            assert_eq!(*first_meaning, name, "{command}");
        }
        commands.extend(command.get_subcommands().cloned());
    }
}
