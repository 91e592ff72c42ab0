//! What the caller tells the crate about its servers, tools and intents.

/// A server and its tools. Every text but the name may be empty.
#[derive(Clone, Debug, Default)]
pub struct Server {
    /// The user's name for it.
    pub name: String,
    /// What the user says it is for.
    pub description: String,
    /// The user's keywords for it.
    pub capabilities: Vec<String>,
    /// The server's own name and title.
    pub title: String,
    /// The server's own instructions for a model.
    pub instructions: String,
    /// Its tools. An [`Index`](crate::Index) numbers them from 0, server after server.
    pub tools: Vec<Tool>,
}

/// A tool. Every text but the name may be empty.
#[derive(Clone, Debug, Default)]
pub struct Tool {
    /// The server's name for it.
    pub name: String,
    /// The name that hosts see. A query that is this name ranks the tool first.
    pub listed_name: String,
    /// Its title for people.
    pub title: String,
    /// What it does.
    pub description: String,
    /// The names and descriptions of its parameters, as plain text.
    pub parameters: String,
}

impl Server {
    /// A server known only by its name and tools.
    pub fn new(name: &str, tools: impl IntoIterator<Item = Tool>) -> Self {
        Self {
            name: name.into(),
            tools: tools.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl Tool {
    /// A tool known only by its name and description.
    pub fn new(name: &str, description: &str) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            ..Self::default()
        }
    }
}

/// A user's intent. Under a built-in intent's name, keywords or boosts replace the built-in ones,
/// unless empty, and examples add to them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CustomIntent {
    /// The name shown in reasons.
    pub name: String,
    /// Words or phrases that announce it.
    pub keywords: Vec<String>,
    /// The servers it boosts, by name or by what they are.
    pub boosts: Vec<String>,
    /// Requests that have this intent, for the encoder.
    pub examples: Vec<String>,
}
