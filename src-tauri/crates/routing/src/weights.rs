//! What each signal weighs. A score one point higher makes a tool e times as likely.

/// The weights that depend on whether the encoder takes part.
pub(crate) struct Weights {
    /// BM25 of a passage, or of an action's phrase, with a tool.
    pub(crate) words: f32,
    /// BM25 of a passage with an action's phrase and examples.
    pub(crate) action_words: f32,
    /// BM25 of a passage with a kind's jargon and examples.
    pub(crate) kind_words: f32,
    /// The same two for a tool's name and first sentence, when tying it to a kind.
    pub(crate) tie_words: f32,
    /// The score of "no action".
    pub(crate) action_doubt: f32,
    /// The score of "no kind".
    pub(crate) kind_doubt: f32,
    /// The score of "no tool", when tying an action to tools.
    pub(crate) tool_doubt: f32,
    /// The same when a passage shares out its vote.
    pub(crate) vote_doubt: f32,
}

pub(crate) const LEXICAL: Weights = Weights {
    words: 6.0,
    action_words: 9.0,
    kind_words: 4.0,
    tie_words: 5.5,
    action_doubt: 3.0,
    kind_doubt: 6.0,
    tool_doubt: 7.0,
    vote_doubt: 7.0,
};

pub(crate) const SEMANTIC: Weights = Weights {
    words: 4.0,
    action_words: 2.0,
    kind_words: 2.0,
    tie_words: 2.0,
    action_doubt: 4.0,
    kind_doubt: 7.0,
    tool_doubt: 10.0,
    vote_doubt: 8.5,
};

/// The cosine of a passage, or of an action's phrase, with a tool.
pub(crate) const MEANING: f32 = 10.0;
/// The cosine of a passage or a tool with an action's examples.
pub(crate) const ACTION_MEANING: f32 = 12.0;
/// All the words of the tool's name are in the passage.
pub(crate) const NAME_COVER: f32 = 1.0;
/// A synonym, against the word that was typed.
pub(crate) const SYNONYM: f32 = 0.5;
/// BM25 of the likely actions' phrases with a tool.
pub(crate) const PHRASE: f32 = 3.0;
/// The logarithm of the chance that the tool does one of the likely actions.
pub(crate) const ACTION: f32 = 0.7;
/// The logarithm of the chance that the tool is of one of the likely kinds.
pub(crate) const KIND: f32 = 1.0;
/// A tool of no known kind gains nothing from examples, so its own text counts for this much more.
pub(crate) const UNFAMILIAR: f32 = 0.25;
/// The passage names the tool's server.
pub(crate) const SERVER_NAME: f32 = 1.6;
/// BM25 of a passage with what the user and the server say the server is for.
pub(crate) const SERVER_WORDS: f32 = 3.0;
/// One point of [`score_tools`](crate::score_tools).
pub(crate) const POINT: f32 = 0.03;
/// A boost that the user wrote, times its intent's confidence.
pub(crate) const USER_BOOST: f32 = 10.0;
/// A router model's pick.
pub(crate) const PICKED: f32 = 3.0;
/// The whole request, against one of its steps.
pub(crate) const WHOLE: f32 = 1.5;
/// The share of another phrase's vote that went to the tool's server: "add a heading" follows "create a Word file".
pub(crate) const OTHER_STEP: f32 = 3.0;
/// The share of words that a request has in common with an earlier one, against their cosine.
pub(crate) const LESSON_WORDS: f32 = 0.5;
/// The sum of those two at which a lesson begins to apply, and at which it applies in full.
pub(crate) const LIKE_IN_MEANING: (f32, f32) = (0.35, 0.6);
/// The same for the words alone.
pub(crate) const LIKE_IN_WORDS: (f32, f32) = (0.18, 0.38);
