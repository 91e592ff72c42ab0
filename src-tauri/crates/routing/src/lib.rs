//! Classifies a request, picks servers, and scores and selects tools. It does no I/O.
//!
//! An [`Index`] holds a catalogue. [`Index::rank`] runs the whole pipeline on a query, by words alone or with a
//! [`SemanticIndex`], which any [`Encoder`] can fill.
//!
//! ```
//! use std::sync::Arc;
//! use mcp_router_routing::{Index, RankOptions, SelectOptions, Server, Tool};
//!
//! let billing = Server::new("billing", [
//!     Tool::new("list_invoices", "List the invoices of a customer"),
//!     Tool::new("create_refund", "Refund a payment"),
//! ]);
//! let chat = Server::new("chat", [Tool::new("post_message", "Post a message to a channel")]);
//! let index = Arc::new(Index::new([billing, chat], &[]));
//!
//! let ranking = index.rank("give her the money back and tell the team", &RankOptions::default());
//! assert!(ranking.fits);
//!
//! let options = SelectOptions { max_tools: 2, ..SelectOptions::default() };
//! let mut listed = ranking.select(Some(&ranking.servers), &options).tools;
//! listed.sort();
//! assert_eq!(listed, [1, 2]);
//! ```
//!
//! The keyword stage is also there by itself: [`classify_intent`], [`score_tools`] and [`select_tools`].

#![warn(missing_docs)]

// The catalogue, and what is known before it.
mod boosts;
mod catalogue;
mod index;
mod indexing;
mod jargon;
mod knowledge;
mod lexicon;
mod summary;
mod ties;

// Words and vectors.
mod encoder;
mod glossary;
mod postings;
mod semantic;
mod shares;
mod text;
mod vectors;

// A query's way through.
mod abridge;
mod fit;
mod hybrid;
mod identifiers;
mod intents;
mod language;
mod lessons;
mod outline;
mod pick;
mod points;
mod query;
mod rank;
mod ranking;
mod reasons;
mod scoring;
mod select;
mod spelling;
mod steps;
mod weights;

pub use abridge::abridge;
pub use catalogue::{CustomIntent, Server, Tool};
pub use encoder::{EncodeError, Encoder};
pub use hybrid::HybridClassifier;
pub use index::Index;
pub use intents::{IntentMatch, classify_intent};
pub use lessons::{Lesson, PastRequest};
pub use outline::Outline;
pub use points::{Reason, ToolScore, score_tools};
pub use rank::RankOptions;
pub use ranking::{RankedTool, Ranking};
pub use select::{SelectOptions, Selection, select_tools};
pub use semantic::SemanticIndex;
