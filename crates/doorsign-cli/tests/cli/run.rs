//! Runs the binary in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A run in an empty folder.
pub fn run(line: &str) -> Run {
    Folder::with(&[]).run(line)
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// These would make the tests depend on the machine that runs them.
const REMOVED_VARIABLES: [&str; 5] = [
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "clicolor_force",
];

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would. It may start with `NAME=value` words, and end in `< FILE`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_doorsign"));
        command.current_dir(self.0.path());
        command.stdin(Stdio::null());
        for name in REMOVED_VARIABLES {
            command.env_remove(name);
            command.env_remove(name.to_uppercase());
        }

        let mut line = line;
        if let Some((before, input)) = line.rsplit_once(" < ") {
            command.stdin(fs::File::open(self.path(input)).unwrap());
            line = before;
        }
        let words = shlex::split(line).unwrap();
        let variables: Vec<_> = words
            .iter()
            .map_while(|word| word.split_once('='))
            .collect();
        command.args(&words[variables.len()..]);
        command.envs(variables);
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// In `line`, `$0` is doorsign.
    pub fn shell(&self, line: &str) -> Run {
        Run::of(
            Command::new("sh")
                .args(["-c", line, env!("CARGO_BIN_EXE_doorsign")])
                .current_dir(self.0.path()),
        )
    }
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            err: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "out: {}\nerr: {}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "{text:?} is not in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        assert!(self.err.contains(text), "{text:?} is not in:\n{}", self.err);
        self
    }

    pub fn rows(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// For each JSON row, the named fields with spaces between.
    pub fn fields(&self, names: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for row in self.rows() {
            let cells: Vec<String> = names.split(' ').map(|name| unquoted(&row[name])).collect();
            lines.push(cells.join(" "));
        }
        lines
    }
}

fn unquoted(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
