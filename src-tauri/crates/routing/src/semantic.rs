//! What the tools of an index mean, according to an encoder.

use std::sync::Arc;

use crate::encoder::EncodeError;
use crate::hybrid::HybridClassifier;
use crate::index::{Index, IndexedTool};
use crate::text;
use crate::ties::Ties;
use crate::vectors::Vectors;
use crate::weights::{MEANING, SEMANTIC};

/// The weights in a tool's vector of the texts that [`views`] gives.
const VIEW_WEIGHTS: [f32; 6] = [1.0, 0.3, 0.3, 0.25, 0.3, 0.25];

/// The vectors of one [`Index`]. Any other index ignores them.
pub struct SemanticIndex {
    pub(crate) index: Arc<Index>,
    pub(crate) classifier: Arc<HybridClassifier>,
    pub(crate) tools: Vectors,
    pub(crate) ties: Ties,
}

impl SemanticIndex {
    /// Encodes every tool, which takes seconds unless the encoder has a cache.
    pub fn new(index: Arc<Index>, classifier: Arc<HybridClassifier>) -> Result<Self, EncodeError> {
        let views: Vec<_> = index.tools.iter().map(|tool| views(&index, tool)).collect();
        let mut texts: Vec<_> = views
            .iter()
            .flatten()
            .filter(|text| !text.is_empty())
            .collect();
        texts.sort_unstable();
        texts.dedup();
        let encoded = classifier.encode_documents(&texts)?;
        let blend = |views: &[String; 6]| {
            let rows = views.iter().zip(VIEW_WEIGHTS);
            encoded.blend(
                rows.filter_map(|(text, weight)| Some((texts.binary_search(&text).ok()?, weight))),
            )
        };
        let tools = Vectors::from_rows(views.iter().map(blend));
        let actions_like = |tool| {
            let mut scores = index.actions_like(tool, &SEMANTIC);
            classifier.add_meaning(tools.row(tool), &mut scores);
            scores
        };
        let tools_like = |action| {
            let mut scores = index.tools_like(action, &SEMANTIC);
            tools.add_similarities(classifier.phrases.row(action), MEANING, &mut scores);
            scores
        };
        let ties = Ties::new(&index.servers, &SEMANTIC, actions_like, tools_like);
        Ok(Self {
            index,
            classifier,
            tools,
            ties,
        })
    }
}

/// The tool in full, its name, its first sentence, its parameters, and what the user and the server say of the server.
fn views(index: &Index, tool: &IndexedTool) -> [String; 6] {
    let server = &index.servers[tool.server];
    [
        format!("{} {}: {}", server.name, tool.label, tool.gist),
        tool.label.clone(),
        text::first_sentence(&tool.gist).into(),
        tool.inputs.clone(),
        server.hints.clone(),
        server.introduction.clone(),
    ]
}
