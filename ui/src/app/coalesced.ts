/** One run goes at a time and one waits, so an old answer never replaces a newer one. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let queued: Promise<void> | undefined;
  return () => {
    if (!queued) {
      queued = running.then(() => {
        queued = undefined;
        return work();
      });
      running = Promise.allSettled([queued]);
    }
    return queued;
  };
}
