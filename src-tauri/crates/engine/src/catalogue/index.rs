//! The search index of a snapshot: built when first needed, and kept while the tools stay the same.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexMap;
use mcp_router_config::{Config, Entry};
use mcp_router_routing::{self as routing, CustomIntent, Index, Outline};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::OnceCell;

use super::{ListedTool, Server, Snapshot, View};
use crate::cache_file::CacheFile;
use crate::services::Services;
use crate::wire::{Json, Object};

pub(crate) struct LazyIndex {
    /// Covers everything that the index is built from.
    pub digest: u64,
    pub intents: Vec<CustomIntent>,
    built: OnceCell<Arc<Index>>,
    outline: OnceCell<Arc<Outline>>,
    /// The index under the intents of projects, by those intents.
    for_projects: Mutex<Vec<(Vec<CustomIntent>, Arc<Index>)>>,
}

impl LazyIndex {
    pub(super) fn for_tools(
        servers: &[Server],
        tools: &[ListedTool],
        config: &Config,
        previous: Option<&Arc<Self>>,
    ) -> Arc<Self> {
        let mut digest = DefaultHasher::new();
        for server @ Server {
            entry,
            listing,
            tools,
            ..
        } in servers
        {
            (&entry.name, &entry.description, &entry.capabilities, tools).hash(&mut digest);
            (&listing.greeting.title, server.instructions()).hash(&mut digest);
        }
        tools
            .iter()
            .for_each(|listed| (&listed.names.name, listed.tool.digest).hash(&mut digest));
        for (name, intent) in &config.intents {
            (name, &intent.keywords, &intent.boosts, &intent.examples).hash(&mut digest);
        }
        let intents = custom_intents(config).collect();
        let digest = digest.finish();
        let reusable = previous
            .filter(|previous| previous.digest == digest)
            .cloned();
        reusable.unwrap_or_else(|| {
            Arc::new(Self {
                digest,
                intents,
                built: OnceCell::new(),
                outline: OnceCell::new(),
                for_projects: Mutex::default(),
            })
        })
    }
}

fn custom_intents(config: &Config) -> impl Iterator<Item = CustomIntent> {
    (config.intents.clone().into_iter()).map(|(name, intent)| CustomIntent {
        name,
        keywords: intent.keywords,
        boosts: intent.boosts,
        examples: intent.examples,
    })
}

impl View {
    /// The snapshot's index, with the intents of the viewer's projects before the user's, which win.
    pub async fn search_index(&self, services: &Services) -> Arc<Index> {
        let (lazy, index) = (
            &self.snapshot.index,
            self.snapshot.search_index(services).await,
        );
        let projects = self.policy.projects_in_force();
        let mut intents: Vec<_> = projects.flat_map(|it| custom_intents(it)).collect();
        if intents.is_empty() {
            return index;
        }
        intents.extend(lazy.intents.iter().cloned());
        if let Some((_, known)) = lazy.for_projects.lock().iter().find(|it| it.0 == intents) {
            return known.clone();
        }
        let make = move || (Arc::new(index.with_intents(&intents)), intents);
        let (index, intents) = services.blocking(make).await;
        lazy.for_projects.lock().push((intents, index.clone()));
        index
    }
}

impl Snapshot {
    pub async fn search_index(self: &Arc<Self>, services: &Services) -> Arc<Index> {
        let build = || {
            let snapshot = self.clone();
            services.blocking(move || {
                let servers = snapshot
                    .servers
                    .iter()
                    .map(|server| snapshot.describe(server));
                Arc::new(Index::new(servers, &snapshot.index.intents))
            })
        };
        self.index.built.get_or_init(build).await.clone()
    }

    /// From the disk if the tools are as they were, so that a launch lists without building the index.
    pub async fn outline(self: &Arc<Self>, services: &Services) -> Arc<Outline> {
        let load = async || {
            let cache = CacheFile::new(
                &services.paths,
                "outlines",
                "",
                &self.index.digest.to_string(),
            );
            let (stored, cache) = services.blocking(move || (cache.read(), cache)).await;
            if let Some(stored) = stored {
                return stored;
            }
            let outline = Arc::new(self.search_index(services).await.outline());
            let (latest, redactor) = (outline.clone(), services.redactor.clone());
            services
                .background
                .spawn_blocking(move || cache.write(|| latest, &redactor));
            outline
        };
        self.index.outline.get_or_init(load).await.clone()
    }

    fn describe(&self, server: &Server) -> routing::Server {
        routing::Server {
            name: server.entry.written_name().to_owned(),
            description: server.entry.description.clone().unwrap_or_default(),
            capabilities: server.entry.capabilities.clone(),
            title: server.listing.greeting.title.clone(),
            instructions: server.instructions().to_owned(),
            tools: self.tools[server.tools.clone()]
                .iter()
                .map(|listed| describe_tool(&server.entry, listed))
                .collect(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Definition {
    title: String,
    annotations: Object,
    input_schema: Schema,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Schema {
    properties: IndexMap<String, Json>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameter {
    description: String,
    #[serde(rename = "enum")]
    choices: Vec<serde_json::Value>,
}

fn describe_tool(entry: &Entry, listed: &ListedTool) -> routing::Tool {
    let definition: Definition =
        serde_json::from_str(listed.tool.definition.get()).unwrap_or_default();
    let parameters = definition
        .input_schema
        .properties
        .iter()
        .map(|(name, schema)| {
            let parameter: Parameter = serde_json::from_str(schema.get()).unwrap_or_default();
            let choices = parameter.choices.iter().filter_map(|it| it.as_str());
            let choices = choices.collect::<Vec<_>>().join(" ");
            format!("{name} {} {choices}\n", parameter.description)
        });
    routing::Tool {
        name: entry.shown_name(&listed.tool.name).to_owned(),
        listed_name: listed.names.name.to_string(),
        description: listed.tool.description.clone(),
        parameters: parameters.collect(),
        title: Some(definition.title)
            .filter(|title| !title.is_empty())
            .or(definition.annotations.text("title"))
            .unwrap_or_default(),
    }
}
