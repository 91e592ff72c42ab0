//! Builds an index from a catalogue.

use std::sync::Arc;

use crate::catalogue::{CustomIntent, Server, Tool};
use crate::index::{DESCRIPTION, Index, IndexedServer, IndexedTool, NAME};
use crate::intents::Intents;
use crate::knowledge::{KNOWLEDGE, items};
use crate::lexicon::LEXICON;
use crate::postings::PostingsBuilder;
use crate::text::{self, Stems, Term, TermMap};
use crate::ties::Ties;
use crate::weights::LEXICAL;
use crate::{boosts, glossary, query, summary};

const PARAMETERS: usize = 2;
const TOOL_FIELDS: [f32; 3] = [2.0, 1.0, 0.6];
/// What the user says of a server, then what it says of itself.
const SERVER_FIELDS: [f32; 2] = [3.0, 0.3];
/// No more of any one text is indexed.
const MAX_TEXT_BYTES: usize = 4000;
/// A description starts with what the tool does, and the encoder gains nothing from the rest.
const GIST_BYTES: usize = 300;
const INPUTS_BYTES: usize = 200;

impl Index {
    /// Indexes the servers in the order given.
    pub fn new(servers: impl IntoIterator<Item = Server>, custom: &[CustomIntent]) -> Self {
        let mut builder = Builder {
            servers: Vec::new(),
            tools: Vec::new(),
            words: PostingsBuilder::new(),
            server_words: PostingsBuilder::new(),
            by_spelling: TermMap::default(),
            stems: LEXICON.vocabulary.clone(),
        };
        servers
            .into_iter()
            .for_each(|server| builder.add_server(server));
        let mut index = Self {
            servers: builder.servers,
            tools: builder.tools,
            words: builder.words.finish(TOOL_FIELDS),
            server_words: builder.server_words.finish(SERVER_FIELDS),
            intents: Intents::with(custom),
            ties: Ties::default(),
            summaries: Vec::new(),
            boosted: Vec::new(),
            by_spelling: builder.by_spelling,
            vocabulary: builder.stems,
            original: None,
        };
        index.ties = Ties::new(
            &index.servers,
            &LEXICAL,
            |tool| index.actions_like(tool, &LEXICAL),
            |action| index.tools_like(action, &LEXICAL),
        );
        index.summaries = (0..index.servers.len())
            .map(|server| summary::of(&index, server))
            .collect();
        index.boosted = boosts::resolve(&index, custom);
        index
    }

    /// The same tools under other intents. A [`SemanticIndex`](crate::SemanticIndex) of this index serves that one too.
    pub fn with_intents(self: &Arc<Self>, custom: &[CustomIntent]) -> Self {
        let mut index = Self {
            intents: Intents::with(custom),
            original: Some(self.original.as_ref().unwrap_or(self).clone()),
            ..Self::clone(self)
        };
        index.boosted = boosts::resolve(&index, custom);
        index
    }
}

struct Builder {
    servers: Vec<IndexedServer>,
    tools: Vec<IndexedTool>,
    words: PostingsBuilder<3>,
    server_words: PostingsBuilder<2>,
    by_spelling: TermMap<Vec<usize>>,
    stems: Stems,
}

impl Builder {
    fn add_server(&mut self, server: Server) {
        let hints = format!("{} {}", server.description, server.capabilities.join(", "));
        let identity = format!(
            "{} {} {}",
            server.name,
            server.title,
            server.capabilities.join(" ")
        );
        let identity: Vec<_> = self.stems.terms(indexed_words(&identity)).collect();
        let is_named = |&kind: &usize| {
            items(KNOWLEDGE.kinds[kind].products)
                .filter_map(|name| self.stems.term(name))
                .any(|term| identity.contains(&term))
        };
        let named_kinds = (0..KNOWLEDGE.kinds.len()).filter(is_named).collect();
        self.server_words.start_document();
        self.server_words
            .extend(0, self.stems.terms(indexed_words(&hints)));
        for text in [&server.title, &server.instructions] {
            self.server_words
                .extend(1, self.stems.terms(indexed_words(text)));
        }
        let name_terms: Vec<_> = self.stems.terms(indexed_words(&server.name)).collect();
        let first = self.tools.len();
        server
            .tools
            .iter()
            .for_each(|tool| self.add_tool(tool, &server.name, &name_terms));
        self.servers.push(IndexedServer {
            tools: first..self.tools.len(),
            name_terms,
            identity,
            named_kinds,
            hints: text::one_line(&hints, GIST_BYTES),
            introduction: text::one_line(text::first_sentence(&server.instructions), GIST_BYTES),
            name: server.name,
        });
    }

    fn add_tool(&mut self, tool: &Tool, server_name: &str, server_terms: &[Term]) {
        let stems = &mut self.stems;
        let own_words = text::name_words(text::cut(&tool.name, GIST_BYTES)).filter(|word| {
            !stems
                .term(word)
                .is_some_and(|term| server_terms.contains(&term))
        });
        let label = own_words.collect::<Vec<_>>().join(" ").to_lowercase();
        let name_terms: Vec<_> = stems.terms(text::words(&label)).collect();
        self.words.start_document();
        self.words
            .extend(NAME, server_terms.iter().chain(&name_terms).copied());
        self.words.extend(
            DESCRIPTION,
            stems.terms(indexed_words(&tool.title).chain(indexed_words(&tool.description))),
        );
        self.words
            .extend(PARAMETERS, stems.terms(indexed_words(&tool.parameters)));

        let gist = text::one_line(
            if tool.description.trim().is_empty() {
                &tool.title
            } else {
                &tool.description
            },
            GIST_BYTES,
        );
        let first_sentence = glossary::words(text::first_sentence(&gist));
        let lead = stems.terms(text::words(&label).chain(first_sentence));
        let lead = query::weigh(lead.map(|term| (term, 1.0)));
        let behind = |prefix| {
            Term::verbatim(prefix)
                .followed_by(server_name)
                .followed_by(&tool.name)
        };
        let full_names = [Term::verbatim(&tool.listed_name), behind(""), behind("mcp")];
        for spelling in full_names.into_iter().chain([Term::verbatim(&tool.name)]) {
            let tools = self.by_spelling.entry(spelling).or_default();
            if spelling != Term::verbatim("") && tools.last() != Some(&self.tools.len()) {
                tools.push(self.tools.len());
            }
        }
        self.tools.push(IndexedTool {
            server: self.servers.len(),
            label,
            name_terms,
            gist,
            inputs: text::one_line(&tool.parameters, INPUTS_BYTES),
            lead,
            full_names,
        });
    }
}

fn indexed_words(text: &str) -> impl Iterator<Item = &str> {
    glossary::words(text::cut(text, MAX_TEXT_BYTES))
}
