//! The built-in intents, kinds of work, actions and example requests, read from `data/intents/`.

use std::ops::Range;
use std::sync::LazyLock;

use crate::catalogue::CustomIntent;

macro_rules! intent_files {
    ($($name:literal)*) => { [$(include_str!(concat!("../data/intents/", $name, ".txt"))),*] };
}

const FILES: &[&str] = &intent_files!(
    "deploy" "database" "issue" "code" "test" "debug" "docs" "infrastructure" "monitor" "message" "files" "web"
    "design" "payment" "customer" "analytics" "security" "schedule" "memory" "reasoning" "media" "everyday"
);

/// A kind of work that a server can be for, such as payments or team chat.
#[derive(Default)]
pub(crate) struct Kind {
    pub(crate) intent: usize,
    pub(crate) name: &'static str,
    /// Well-known servers of this kind.
    pub(crate) products: &'static str,
    pub(crate) about: &'static str,
    /// The jargon of this work.
    pub(crate) words: &'static str,
    pub(crate) actions: Range<usize>,
}

/// Something that tools of one kind do.
pub(crate) struct Action {
    pub(crate) kind: usize,
    /// How a tool would put it.
    pub(crate) phrase: &'static str,
    /// How people ask for it, separated by ` | `.
    pub(crate) examples: &'static str,
}

#[derive(Default)]
pub(crate) struct Knowledge {
    pub(crate) intents: Vec<CustomIntent>,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) actions: Vec<Action>,
}

pub(crate) static KNOWLEDGE: LazyLock<Knowledge> = LazyLock::new(|| {
    let mut knowledge = Knowledge::default();
    for line in FILES
        .iter()
        .flat_map(|file| file.lines())
        .filter(|line| !line.is_empty())
    {
        knowledge
            .read(line)
            .unwrap_or_else(|| panic!("misplaced line in data/intents: {line}"));
    }
    knowledge
});

/// The items of a comma-separated list.
pub(crate) fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty())
}

impl Knowledge {
    fn read(&mut self, line: &'static str) -> Option<()> {
        let (key, value) = line
            .split_once(':')
            .map(|(key, value)| (key, value.trim()))?;
        let list = || items(value).map(String::from).collect();
        match key {
            "intent" => self.intents.push(CustomIntent {
                name: value.into(),
                ..CustomIntent::default()
            }),
            "keywords" => self.intents.last_mut()?.keywords = list(),
            "boosts" => self.intents.last_mut()?.boosts = list(),
            "kind" => self.kinds.push(Kind {
                intent: self.intents.len().checked_sub(1)?,
                name: value,
                actions: self.actions.len()..self.actions.len(),
                ..Kind::default()
            }),
            "products" => self.kinds.last_mut()?.products = value,
            "about" => self.kinds.last_mut()?.about = value,
            "words" => self.kinds.last_mut()?.words = value,
            _ => {
                self.kinds.last_mut()?.actions.end += 1;
                self.actions.push(Action {
                    kind: self.kinds.len() - 1,
                    phrase: key.strip_prefix("- ")?,
                    examples: value,
                });
            }
        }
        Some(())
    }
}
