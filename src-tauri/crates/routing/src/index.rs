//! The searchable form of a catalogue.

use std::ops::Range;
use std::sync::Arc;

use crate::catalogue::{CustomIntent, Server};
use crate::intents::Intents;
use crate::postings::{Postings, PostingsBuilder};
use crate::text::{self, Stems, Term};

pub(crate) const NAME: usize = 0;
pub(crate) const DESCRIPTION: usize = 1;

pub(crate) struct IndexedServer {
    pub(crate) name: String,
    pub(crate) tools: Range<usize>,
    summary: String,
}

pub(crate) struct IndexedTool {
    pub(crate) server: usize,
    pub(crate) names: [Term; 2],
    pub(crate) gist: String,
}

/// Servers, tools and intents, ready to be searched. Servers and tools are known by their position.
pub struct Index {
    pub(crate) servers: Vec<IndexedServer>,
    pub(crate) tools: Vec<IndexedTool>,
    pub(crate) words: Postings,
    pub(crate) intents: Arc<Intents>,
}

impl Index {
    /// Indexes the servers in the order given.
    pub fn new(servers: impl IntoIterator<Item = Server>, custom: &[CustomIntent]) -> Self {
        let (mut stems, mut words) = (Stems::default(), PostingsBuilder::new());
        let (mut indexed, mut tools) = (Vec::new(), Vec::new());
        for server in servers {
            let first = tools.len();
            for tool in &server.tools {
                words.start_document();
                words.extend(
                    NAME,
                    text::name_words(&server.name)
                        .chain(text::name_words(&tool.name))
                        .filter_map(|word| stems.term(word)),
                );
                words.extend(
                    DESCRIPTION,
                    text::words(&tool.description).filter_map(|word| stems.term(word)),
                );
                tools.push(IndexedTool {
                    server: indexed.len(),
                    names: [&tool.listed_name, &tool.name].map(|name| Term::verbatim(name)),
                    gist: format!("{}: {}", tool.name, text::first_sentence(&tool.description)),
                });
            }
            indexed.push(IndexedServer {
                name: server.name,
                tools: first..tools.len(),
                summary: server.description,
            });
        }
        Self {
            servers: indexed,
            tools,
            words: words.finish([3.0, 1.0]),
            intents: Intents::with(custom),
        }
    }

    /// One line on what a server is for, without its name.
    pub fn summary(&self, server: usize) -> &str {
        &self.servers[server].summary
    }
}
