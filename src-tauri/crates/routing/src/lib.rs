//! Classifies a request, picks servers, and scores and selects tools. No I/O.

mod catalogue;
mod encoder;
mod hybrid;
mod index;
mod intents;
mod postings;
mod ranking;
mod select;
mod semantic;
mod text;
mod vectors;

pub use catalogue::{CustomIntent, Server, Tool};
pub use encoder::{EncodeError, Encoder};
pub use hybrid::HybridClassifier;
pub use index::Index;
pub use intents::{IntentMatch, classify_intent};
pub use ranking::{RankOptions, RankedTool, Ranking};
pub use select::{SelectOptions, Selection};
pub use semantic::SemanticIndex;
