/** The examples that the welcome page offers. */
export type ExampleName = 'token-ids' | 'tagged-words' | 'frames' | 'matrices';
