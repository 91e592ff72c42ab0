/** In bytes: about 5,000 tokens of English. */
export const SUGGESTED_RESULT_LIMIT = 20_000;
