//! Sentence encoders: the built-in model, an embeddings endpoint, and their cache.
