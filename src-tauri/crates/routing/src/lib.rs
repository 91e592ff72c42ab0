//! Classifies a request, picks servers, and scores and selects tools.
