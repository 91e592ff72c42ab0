//! Reads the labelled sets in `tests/data/`, for the tests and benchmarks of this crate and the encoder's.

#![allow(dead_code, reason = "each test and benchmark uses a part")]

use std::sync::Arc;

use mcp_router_routing::{Index, IntentMatch, RankOptions, Ranking, SelectOptions, Server, Tool};

const INTENTS: &str = include_str!("../data/intents.txt");
const UNRELATED: &str = include_str!("../data/unrelated.txt");

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn labelled(text: &str) -> impl Iterator<Item = (String, &str)> {
    let pairs = lines(text).map(|line| line.rsplit_once(" => ").expect(line));
    pairs.map(|(request, label)| (request.replace("\\n", "\n"), label))
}

pub fn requests() -> impl Iterator<Item = (String, &'static str)> {
    labelled(include_str!("../data/requests.txt"))
}

pub fn servers() -> Vec<Server> {
    let mut servers = Vec::new();
    for line in lines(include_str!("../data/catalogue.txt")) {
        match line.split_once(": ") {
            None => servers.push(Server::new(line.trim_matches(['[', ']']), [])),
            Some((name, description)) => servers
                .last_mut()
                .unwrap()
                .tools
                .push(Tool::new(name, description)),
        }
    }
    servers
}

/// The catalogue repeated up to this many tools, with descriptions and parameters of a realistic length.
pub fn servers_with(tools: usize) -> Vec<Server> {
    let (mut servers, mut left) = (Vec::new(), tools);
    for (copy, mut server) in self::servers().into_iter().cycle().enumerate() {
        let texts: Vec<_> = server
            .tools
            .iter()
            .map(|tool| tool.description.clone())
            .collect();
        for (at, tool) in server.tools.iter_mut().enumerate() {
            let text = |count| {
                texts
                    .iter()
                    .cycle()
                    .skip(at)
                    .take(count)
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(". ")
            };
            (tool.description, tool.parameters) = (text(4), text(8));
        }
        server.name = format!("{} {copy}", server.name);
        server.tools.truncate(left);
        left -= server.tools.len();
        servers.push(server);
        if left == 0 {
            break;
        }
    }
    servers
}

/// An index, with each tool's name as `server/tool`.
pub struct Catalogue {
    pub index: Arc<Index>,
    pub names: Vec<String>,
}

/// Percentages of the labelled requests, except for the last.
#[derive(Debug)]
pub struct Accuracy {
    pub top_1: usize,
    pub top_5: usize,
    pub top_35: usize,
    /// All that is needed is among the 32 tools listed from the picked servers.
    pub listed: usize,
    pub fitting: usize,
    /// The percentage of unrelated prompts that seem to fit.
    pub unrelated_fitting: usize,
}

impl Catalogue {
    pub fn new(servers: Vec<Server>, intents: &[mcp_router_routing::CustomIntent]) -> Self {
        let names = servers.iter().flat_map(|server| {
            server
                .tools
                .iter()
                .map(|tool| format!("{}/{}", server.name, tool.name))
        });
        Self {
            names: names.collect(),
            index: Arc::new(Index::new(servers, intents)),
        }
    }

    pub fn position(&self, name: &str) -> usize {
        self.names
            .iter()
            .position(|known| known == name)
            .expect(name)
    }

    pub fn best(&self, ranking: &Ranking, count: usize) -> Vec<&str> {
        ranking
            .tools
            .iter()
            .take(count)
            .map(|ranked| &*self.names[ranked.tool])
            .collect()
    }

    pub fn accuracy(&self, options: &RankOptions) -> Accuracy {
        let rank = |request: &str| self.index.rank(request, options);
        let rankings: Vec<_> = requests()
            .map(|(request, needed)| (rank(&request), needed))
            .collect();
        let served_by = |offer: &dyn Fn(&Ranking) -> Vec<usize>| {
            percentage(rankings.iter().map(|(ranking, needed)| {
                let offered = offer(ranking);
                needed.split(" + ").all(|step| {
                    step.split('|')
                        .any(|name| offered.contains(&self.position(name)))
                })
            }))
        };
        let top = |count| {
            served_by(&|ranking| {
                ranking
                    .tools
                    .iter()
                    .take(count)
                    .map(|ranked| ranked.tool)
                    .collect()
            })
        };
        let limits = SelectOptions {
            max_tools: 32,
            ..SelectOptions::default()
        };
        Accuracy {
            top_1: top(1),
            top_5: top(5),
            top_35: top(35),
            listed: served_by(&|ranking| ranking.select(Some(&ranking.servers), &limits).tools),
            fitting: percentage(rankings.iter().map(|(ranking, _)| ranking.fits)),
            unrelated_fitting: percentage(lines(UNRELATED).map(|prompt| rank(prompt).fits)),
        }
    }
}

/// The percentage of requests whose most confident intent is a right one.
pub fn intent_accuracy(classify: impl Fn(&str) -> Vec<IntentMatch>) -> usize {
    percentage(labelled(INTENTS).map(|(request, right)| {
        classify(&request)
            .first()
            .is_some_and(|first| right.split('|').any(|name| name == first.name))
    }))
}

fn percentage(outcomes: impl Iterator<Item = bool>) -> usize {
    let outcomes: Vec<_> = outcomes.collect();
    (100 * outcomes.iter().filter(|&&good| good).count() + outcomes.len() / 2) / outcomes.len()
}
