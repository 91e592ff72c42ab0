//! What the user sees of a project's file before they allow it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::allowances::{Allowance, digest_of};
use super::{Project, ProjectState};
use crate::jsonc::{Document, without_bom};
use crate::model::sections::entries;
use crate::{Entry, Problem, Transport, visible_text};

/// The file is a stranger's, so characters that would hide or reorder text are spelt out in all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProjectReview {
    pub folder: PathBuf,
    pub state: ProjectState,
    /// Stands for these very contents.
    pub digest: String,
    pub servers: Vec<ReviewedServer>,
    /// The keyring's secrets that its servers get.
    pub secrets: Vec<String>,
    /// The environment variables that its servers get.
    pub variables: Vec<String>,
    /// One line for each key that has rules.
    pub rules: Vec<String>,
    /// The lines that differ from the file that was allowed, each after a `+`, a `-` or a space.
    pub difference: Vec<String>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReviewedServer {
    pub name: String,
    /// Its name in the engine and in the history, which no other project's server has.
    pub full_name: String,
    pub prefix: String,
    pub is_hosted: bool,
    /// The command line, or the address.
    pub target: String,
    /// Every other key of its entry, one line each.
    pub details: Vec<String>,
}

impl Project {
    pub fn review(&self) -> ProjectReview {
        let document = Document::parse(&self.text).ok();
        let root = document.as_ref().and_then(|it| it.get(&[])?.as_object());
        let (written, servers) = (root.map(entries).unwrap_or_default(), self.entries());
        let review = |entry: &Entry| {
            let own = written.iter().find(|it| it.name == entry.written_name());
            reviewed(entry, own.map_or(&Value::Null, |it| it.entry))
        };
        let names = |of: fn(&Entry) -> BTreeSet<String>| {
            let all: BTreeSet<_> = servers.iter().flat_map(of).collect();
            all.iter().map(|name| visible_text(name)).collect()
        };
        let rules = ["disabledTools", "confirmTools", "alwaysInclude", "intents"].into_iter();
        let rules = rules.filter_map(|key| Some(line(key, root?.get(key)?)));
        let problems = self.problems.iter().map(|problem| Problem {
            message: visible_text(&problem.message),
            ..problem.clone()
        });
        ProjectReview {
            folder: self.folder.clone(),
            state: self.state(),
            digest: digest_of(&self.text),
            servers: servers.iter().map(review).collect(),
            secrets: names(|entry| entry.secret_names()),
            // Every server gets a search path.
            variables: names(|entry| &entry.variable_names() - &["PATH".to_owned()].into()),
            rules: rules.collect(),
            difference: self.difference(),
            problems: problems.collect(),
        }
    }

    fn entries(&self) -> &[Entry] {
        self.settings.as_ref().map_or(&[], |it| it.entries())
    }

    fn difference(&self) -> Vec<String> {
        let (Some(Allowance::Allowed(old)), ProjectState::Changed) =
            (&self.allowance, self.state())
        else {
            return Vec::new();
        };
        let [old, new] = [old, &self.text].map(|text| without_bom(text).replace("\r\n", "\n"));
        let patch = diffy::create_patch(&old, &new);
        let lines = patch.hunks().iter().flat_map(|hunk| hunk.lines());
        let lines = lines.map(|line| match line {
            diffy::Line::Context(text) => (' ', text),
            diffy::Line::Delete(text) => ('-', text),
            diffy::Line::Insert(text) => ('+', text),
        });
        (lines.map(|(sign, text)| format!("{sign}{}", visible_text(text.trim_end_matches('\n')))))
            .collect()
    }
}

fn reviewed(entry: &Entry, written: &Value) -> ReviewedServer {
    let target = match &entry.transport {
        Transport::Remote { url, .. } => url.clone(),
        Transport::Stdio { command, args, .. } => {
            let is_plain = |arg: &str| !arg.is_empty() && !arg.contains([' ', '"', '\n']);
            let quoted = args.iter().map(|arg| match is_plain(arg) {
                true => format!(" {arg}"),
                false => format!(" {}", Value::from(arg.as_str())),
            });
            quoted.fold(command.clone(), |line, arg| line + &arg)
        }
    };
    let keys = written.as_object().into_iter().flatten();
    let others =
        keys.filter(|(key, _)| !["name", "type", "command", "args", "url"].contains(&&***key));
    ReviewedServer {
        name: visible_text(entry.written_name()),
        full_name: entry.name.clone(),
        prefix: entry.prefix.clone().unwrap_or_default(),
        is_hosted: matches!(entry.transport, Transport::Remote { .. }),
        target: visible_text(&target),
        details: others.map(|(key, value)| line(key, value)).collect(),
    }
}

fn line(key: &str, value: &Value) -> String {
    visible_text(&format!("{key}: {value}"))
}
