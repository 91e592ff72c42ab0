//! An entry of router.json with gaps for the user's answers.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::error::Obstacle;
use crate::inputs::{Said, Text, is_name};
use crate::manifest::{Field, is_word, shown};
use crate::{Input, RegistryError};

/// The variables, and the beginnings of those, that change which code a runner starts.
const STEERING_NAMES: [&str; 7] = [
    "BASH_ENV",
    "COMSPEC",
    "HOME",
    "NODE_OPTIONS",
    "PATH",
    "PYTHONPATH",
    "SHELL",
];
const STEERING_PREFIXES: [&str; 6] = ["DOCKER_", "DYLD_", "LD_", "NPM_CONFIG_", "PIP_", "UV_"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Recipe {
    #[serde(skip)]
    pub inputs: Vec<Input>,
    /// A hosted server's `type` and `url`.
    pub address: Option<(String, Text)>,
    arguments: Vec<Argument>,
    /// How many of the arguments are the runner's own.
    options: usize,
    /// The environment, or a hosted server's headers.
    variables: Vec<(String, Text)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Argument {
    flag: Option<String>,
    value: Text,
    /// The flag alone says `true`.
    is_switch: bool,
}

impl Recipe {
    pub fn add_words<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        (self.arguments).extend(words.into_iter().map(|word| Argument {
            flag: None,
            value: Text::fixed(word),
            is_switch: false,
        }));
    }

    pub fn add_option(&mut self, flag: &str, value: &Field) -> Result<(), Obstacle> {
        self.add(Some(flag), value, false)
    }

    pub fn end_options(&mut self) {
        self.options = self.arguments.len();
    }

    pub fn add_argument(&mut self, argument: &Field) -> Result<(), Obstacle> {
        let is_switch = argument.flag().is_some() && argument.format == "boolean";
        let mut value = argument.clone();
        // Many programs take `--flag=false` for an error, or for `--flag`.
        if is_switch
            && value
                .default
                .take_if(|default| default == "false")
                .is_some()
        {
            value.is_required = false;
        }
        self.add(argument.flag(), &value, is_switch)
    }

    fn add(&mut self, flag: Option<&str>, value: &Field, is_switch: bool) -> Result<(), Obstacle> {
        if let Some(flag) = flag.filter(|flag| !is_word(flag.trim_start_matches('-'), "._-:=")) {
            return Err(Obstacle(format!("{:?} is not a flag", shown(flag))));
        }
        let labels = [flag.unwrap_or(&value.value_hint), &value.name, "argument"];
        let label = labels.into_iter().find(|label| !label.is_empty());
        self.arguments.push(Argument {
            flag: flag.map(Into::into),
            value: Text::of(value, label.unwrap_or_default(), &mut self.inputs)?,
            is_switch,
        });
        Ok(())
    }

    /// The first of a name counts. Some publishers leave their template's nameless one in.
    pub fn add_variable(&mut self, variable: &Field) -> Result<(), Obstacle> {
        let (name, mut variable) = (&variable.name, variable.clone());
        if name.is_empty() || self.variables.iter().any(|(other, _)| other == name) {
            return Ok(());
        }
        if !is_name(name) {
            return Err(Obstacle(format!("{:?} is not a name", shown(name))));
        }
        if self.address.is_none() && steers_the_runner(name) {
            if variable.value.is_some() {
                return Err(Obstacle(format!("it sets {name}, which changes what runs")));
            }
            (variable.default, variable.choices) = (None, Vec::new());
        }
        let value = Text::of(&variable, name, &mut self.inputs)?;
        self.variables.push((name.clone(), value));
        Ok(())
    }

    pub fn render(
        &self,
        runner: Option<&str>,
        inputs: &[Input],
        said: &Said,
    ) -> Result<Value, RegistryError> {
        let mut variables = Map::new();
        for (name, value) in &self.variables {
            variables.extend((value.render(inputs, said)?).map(|it| (name.clone(), it.into())));
        }
        let words = |arguments: &[Argument]| -> Result<Vec<String>, RegistryError> {
            let mut words = Vec::new();
            for argument in arguments {
                let value = argument.value.render(inputs, said)?;
                words.extend(value.into_iter().flat_map(|value| argument.words(value)));
            }
            Ok(words)
        };
        let (mut entry, key) = match &self.address {
            Some((kind, url)) => {
                let url = url.render(inputs, said)?;
                (json!({"type": kind, "url": url}), "headers")
            }
            None => {
                let (options, rest) = self
                    .arguments
                    .split_at(self.options.min(self.arguments.len()));
                let (mut args, rest) = (words(options)?, words(rest)?);
                if runner == Some("docker") {
                    args.extend(
                        variables
                            .keys()
                            .flat_map(|name| ["-e".into(), name.clone()]),
                    );
                }
                // The router hands a program the user's variable that follows a `-e`.
                for pair in rest.windows(2) {
                    if ["-e", "--env"].contains(&pair[0].as_str()) && is_name(&pair[1]) {
                        variables.entry(&pair[1]).or_insert("".into());
                    }
                }
                args.extend(rest);
                (json!({"command": runner, "args": args}), "env")
            }
        };
        if !variables.is_empty() {
            entry[key] = variables.into();
        }
        Ok(entry)
    }
}

impl Argument {
    fn words(&self, value: String) -> Vec<String> {
        match self.flag.clone() {
            None => vec![value],
            Some(flag) if self.is_switch && value == "true" => vec![flag],
            Some(flag) if self.is_switch || flag.ends_with('=') => {
                vec![format!("{}={value}", flag.trim_end_matches('='))]
            }
            Some(flag) => vec![flag, value],
        }
    }
}

fn steers_the_runner(name: &str) -> bool {
    let name = name.to_uppercase();
    STEERING_NAMES.contains(&name.as_str())
        || STEERING_PREFIXES.iter().any(|it| name.starts_with(it))
}
