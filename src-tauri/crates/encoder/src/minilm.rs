//! Runs the built-in sentence encoder, all-MiniLM-L6-v2.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use mcp_router_routing::{EncodeError, Encoder};
use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use sha2::{Digest, Sha256};

use crate::error::SetupError;
use crate::files::ModelFiles;
use crate::resting::Resting;
use crate::tokenizer::Tokenizer;

/// How many passages of a request are encoded at once.
const QUERY_THREADS: usize = 3;

/// The model takes 40 MiB, and loads in a tenth of a second.
const IDLE: Duration = Duration::from_secs(45);

/// The built-in encoder. It runs on the CPU, in this process, and is in memory only while it is used.
pub struct MiniLm {
    name: String,
    dimension: usize,
    files: ModelFiles,
    /// When the weights that gave it its name were written.
    written: Option<SystemTime>,
    loaded: Resting<Loaded>,
}

struct Loaded {
    model: Model,
    tokenizer: Tokenizer,
    /// Indexing has a thread of its own, so that it neither takes over the machine nor holds up a query.
    indexing: Arc<ThreadPool>,
    /// A pool of one thread each. Threads that share a sentence wait for each other at every layer, which on a busy
    /// machine takes seconds.
    querying: [Arc<ThreadPool>; QUERY_THREADS],
}

impl MiniLm {
    /// Loads the model and tries it once.
    pub fn load(files: &ModelFiles) -> Result<Self, SetupError> {
        let weights = std::fs::read(&files.weights)
            .map_err(|error| SetupError::loading(&files.weights, error))?;
        let mut encoder = Self {
            // A user's folder may hold other weights, whose vectors must not meet these in the cache.
            name: format!("minilm-{}", hex::encode(&Sha256::digest(weights)[..4])),
            dimension: 0,
            files: files.clone(),
            written: written(files),
            loaded: Resting::new(IDLE),
        };
        let loaded = encoder.loaded.get_or_load(|| Loaded::from_files(files))?;
        let trial = loaded.embed("trial", &loaded.indexing);
        encoder.dimension = trial
            .map_err(|error| SetupError::loading(&files.weights, error))?
            .len();
        Ok(encoder)
    }

    fn loaded(&self) -> Result<Arc<Loaded>, EncodeError> {
        let load = || match written(&self.files) == self.written {
            true => Loaded::from_files(&self.files).map_err(|error| error.to_string()),
            false => Err(format!(
                "{} was changed or removed; restart the router",
                self.files.weights.display()
            )),
        };
        self.loaded.get_or_load(load).map_err(EncodeError::Failed)
    }
}

fn written(files: &ModelFiles) -> Option<SystemTime> {
    files.weights.metadata().ok()?.modified().ok()
}

impl Loaded {
    fn from_files(files: &ModelFiles) -> Result<Self, SetupError> {
        let mut options = ModelOptions::with_all_ops();
        // For 10 MiB, a short query takes a quarter of the time.
        options.prepack_weights(true);
        let one_thread = || Arc::new(ThreadPool::with_num_threads(1));
        Ok(Self {
            model: options
                .load_file(&files.weights)
                .map_err(|error| SetupError::loading(&files.weights, error))?,
            tokenizer: Tokenizer::load(&files.tokenizer)
                .map_err(|error| SetupError::loading(&files.tokenizer, error))?,
            indexing: one_thread(),
            querying: std::array::from_fn(|_| one_thread()),
        })
    }

    /// The mean of the tokens' vectors. Texts run one at a time: the model quantises a batch as a whole, which would
    /// make a vector depend on its neighbours.
    fn embed(&self, text: &str, threads: &Arc<ThreadPool>) -> Result<Vec<f32>, Box<dyn Error>> {
        let ids = self.tokenizer.ids(text)?;
        let shape = [1, ids.len()];
        let mut inputs = vec![
            (
                self.model.node_id("input_ids")?,
                NdTensor::from_data(shape, ids).into(),
            ),
            (
                self.model.node_id("attention_mask")?,
                NdTensor::full(shape, 1i32).into(),
            ),
        ];
        inputs.extend(
            self.model
                .find_node("token_type_ids")
                .map(|node| (node, NdTensor::full(shape, 0i32).into())),
        );
        let options = RunOptions::default().with_thread_pool(Some(threads.clone()));
        let [states] = self.model.run_n(
            inputs,
            [self.model.node_id("last_hidden_state")?],
            Some(options),
        )?;
        let states: NdTensor<f32, 3> = states.try_into()?;
        let [_, tokens, dimension] = states.shape();
        let mut mean = vec![0.0; dimension];
        for token in states.to_vec().chunks(dimension.max(1)) {
            mean.iter_mut()
                .zip(token)
                .for_each(|(sum, value)| *sum += value / tokens as f32);
        }
        Ok(mean)
    }

    fn encode_one(&self, text: &str, threads: &Arc<ThreadPool>) -> Result<Vec<f32>, EncodeError> {
        let failed = |error| EncodeError::Failed(format!("the built-in encoder failed: {error}"));
        self.embed(text, threads).map_err(failed)
    }
}

impl Encoder for MiniLm {
    fn name(&self) -> &str {
        &self.name
    }

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        let loaded = self.loaded()?;
        texts
            .iter()
            .map(|text| loaded.encode_one(text, &loaded.indexing))
            .collect()
    }

    fn encode_query(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        let loaded = self.loaded()?;
        std::thread::scope(|scope| {
            let jobs = texts.iter().zip(loaded.querying.iter().cycle());
            let jobs: Vec<_> = jobs
                .map(|(text, thread)| scope.spawn(|| loaded.encode_one(text, thread)))
                .collect();
            jobs.into_iter()
                .map(|job| {
                    job.join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
    }
}
