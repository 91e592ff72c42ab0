//! One way to run a listed server: a package, or an address.

use std::collections::BTreeMap;

use mcp_router_config::{Entry, Environment, Keyring, NewEntry};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::error::Obstacle;
use crate::inputs::{Said, Text};
use crate::manifest::{Field, Package, Transport, shown};
use crate::package::Pinned;
use crate::recipe::Recipe;
use crate::{Answers, Input, RegistryError, runner};

const HIDDEN: &str = "••••";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WayKind {
    Npm,
    Pypi,
    Oci,
    Hosted,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Way {
    pub kind: WayKind,
    /// The [`preview`](Self::preview) without answers.
    pub command: String,
    pub inputs: Vec<Input>,
    /// Its image is tagged `latest`, so what runs can change.
    pub unpinned: bool,
    /// The program that it needs and this computer lacks.
    pub missing_runner: Option<String>,
    #[ts(type = "unknown")]
    recipe: Recipe,
}

impl WayKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pypi => "pypi",
            Self::Oci => "oci",
            Self::Hosted => "hosted",
        }
    }

    pub fn runner(self) -> Option<&'static str> {
        match self {
            Self::Npm => Some("npx"),
            Self::Pypi => Some("uvx"),
            Self::Oci => Some("docker"),
            Self::Hosted => None,
        }
    }

    const PACKAGES: [Self; 3] = [Self::Npm, Self::Pypi, Self::Oci];

    /// Looks for each runner as the engine will.
    pub(crate) fn without_runner(environment: &Environment, keyring: &Keyring) -> Vec<Self> {
        let lacks_runner = |kind: &Self| {
            let entry = Entry::from_json(kind.name(), &json!({"command": kind.runner()}));
            entry.is_ok_and(|it| it.backend().resolve(environment, None, keyring).is_err())
        };
        Self::PACKAGES.into_iter().filter(lacks_runner).collect()
    }
}

impl Way {
    pub(crate) fn of_package(package: &Package, server_version: &str) -> Result<Self, Obstacle> {
        let refuse = |reason: &str| Err(Obstacle(reason.to_owned()));
        let mut kinds = WayKind::PACKAGES.into_iter();
        let Some(kind) = kinds.find(|kind| kind.name() == package.registry_type) else {
            return refuse("the router runs only npm, PyPI and OCI packages");
        };
        if !["", "stdio"].contains(&package.transport.kind.as_str()) {
            return refuse("it listens on a port, so start it yourself and add its address");
        }
        if package.file_sha256.is_some() {
            return refuse("it comes with a hash that its runner cannot check");
        }
        let mut pinned = Pinned::of(kind, package, server_version)?;
        let mut recipe = Recipe::default();
        runner::arrange(&mut recipe, kind, package, &mut pinned)?;
        Self::new(kind, recipe, !pinned.is_fixed())
    }

    pub(crate) fn of_remote(remote: &Transport) -> Result<Self, Obstacle> {
        let kind = match remote.kind.as_str() {
            "streamable-http" => "http",
            "sse" => "sse",
            other => return Err(Obstacle(format!("{:?} is no transport", shown(other)))),
        };
        if !["https://", "http://", "{"]
            .iter()
            .any(|it| remote.url.starts_with(it))
        {
            return Err(Obstacle(
                "it starts with neither https:// nor http://".into(),
            ));
        }
        let url = Field {
            value: Some(remote.url.clone()),
            variables: remote.variables.clone(),
            is_required: true,
            ..Field::default()
        };
        let mut recipe = Recipe::default();
        recipe.address = Some((kind.to_owned(), Text::of(&url, "url", &mut recipe.inputs)?));
        for header in &remote.headers {
            // Some declare a header's variables beside the address's.
            let mut header = header.clone();
            if header.variables.is_empty() {
                header.variables.clone_from(&remote.variables);
            }
            recipe.add_variable(&header)?;
        }
        Self::new(WayKind::Hosted, recipe, false)
    }

    fn new(kind: WayKind, mut recipe: Recipe, unpinned: bool) -> Result<Self, Obstacle> {
        let mut way = Self {
            kind,
            command: String::new(),
            inputs: std::mem::take(&mut recipe.inputs),
            unpinned,
            missing_runner: None,
            recipe,
        };
        way.command = way.preview(&Answers::new()).map_err(|error| match error {
            RegistryError::Unusable(obstacle) => obstacle,
            other => Obstacle(other.to_string()),
        })?;
        Ok(way)
    }

    /// Makes sure that there is an input of this name. A package takes any variable besides its own.
    pub fn accept(&mut self, name: &str, secret: bool) -> Result<(), RegistryError> {
        if let Some(input) = self.inputs.iter_mut().find(|input| input.name == name) {
            input.secret |= secret;
            return Ok(());
        }
        let variable = Field {
            name: name.to_owned(),
            is_secret: secret,
            ..Field::default()
        };
        if self.kind != WayKind::Hosted {
            self.recipe.add_variable(&variable)?;
        }
        let added = std::mem::take(&mut self.recipe.inputs);
        if added.is_empty() {
            let names: Vec<_> = self.inputs.iter().map(|it| it.name.as_str()).collect();
            let known = Some(names.join(", ")).filter(|names| !names.is_empty());
            return Err(RegistryError::UnknownInput {
                name: name.to_owned(),
                known: known.unwrap_or_else(|| "no values".to_owned()),
            });
        }
        self.inputs.extend(added);
        Ok(())
    }

    /// Exactly what will run or be contacted, with `<NAME>` for what is yet to be given, and no secret.
    pub fn preview(&self, answers: &Answers) -> Result<String, RegistryError> {
        let entry = self.render(&|input| match answer(answers, input) {
            Some(_) if input.secret => Some(HIDDEN.to_owned()),
            Some(answer) => Some(answer.to_owned()),
            None => input.required.then(|| format!("<{}>", input.name)),
        })?;
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let members = |key: &str| entry[key].as_object().into_iter().flatten();
        if self.kind == WayKind::Hosted {
            let headers = members("headers").map(|(name, it)| format!("\n{name}: {}", text(it)));
            return Ok(text(&entry["url"]) + &headers.collect::<String>());
        }
        let quoted = |value: &Value| {
            shlex::try_quote(&text(value))
                .unwrap_or_default()
                .into_owned()
        };
        let variables = members("env").map(|(name, value)| format!("{name}={}", quoted(value)));
        let args = entry["args"].as_array().into_iter().flatten();
        let words = [&entry["command"]].into_iter().chain(args).map(quoted);
        Ok(variables.chain(words).collect::<Vec<_>>().join(" "))
    }

    /// The entry for these answers. A secret's answer may also be a reference, such as `${env:TOKEN}`.
    pub fn fill(&self, name: &str, answers: &Answers) -> Result<NewEntry, RegistryError> {
        let (mut entry, mut values) = (NewEntry::new(name), BTreeMap::new());
        let mut missing = Vec::new();
        for input in &self.inputs {
            let Some(answer) = answer(answers, input) else {
                missing.extend(input.required.then_some(input.name.as_str()));
                continue;
            };
            let is_reference = answer.starts_with("${") && answer.ends_with('}');
            let is_allowed =
                input.choices.is_empty() || input.choices.iter().any(|it| it == answer);
            if !is_allowed && !is_reference {
                return Err(RegistryError::BadAnswer {
                    name: input.name.clone(),
                    rule: format!("one of {}", input.choices.join(", ")),
                });
            }
            let value = match input.secret && !is_reference {
                true => entry.hold_secret(&input.name, answer.into()),
                false => answer.to_owned(),
            };
            values.insert(&input.name, value);
        }
        if !missing.is_empty() {
            let names = missing.join(", ");
            return Err(RegistryError::Unanswered { names });
        }
        entry.entry = self.render(&|input| values.get(&input.name).cloned())?;
        Ok(entry)
    }

    fn render(&self, said: &Said) -> Result<Value, RegistryError> {
        self.recipe.render(self.kind.runner(), &self.inputs, said)
    }
}

fn answer<'a>(answers: &'a Answers, input: &Input) -> Option<&'a str> {
    let answer = answers.get(&input.name)?.expose_secret();
    Some(answer).filter(|answer| !answer.is_empty())
}
