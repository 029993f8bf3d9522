/** The examples that the welcome page offers. */
export type ExampleName =
  'events' | 'chats' | 'images' | 'token-ids' | 'tagged-words' | 'frames' | 'matrices';
