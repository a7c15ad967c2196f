// What the server will take.

/** Of a body of rows, and of a WebSocket message. */
export const MOST_ROW_BYTES = 32 << 20;
/** Of an ontology or of static data. */
export const MOST_DOCUMENT_BYTES = 64 << 20;
export const MOST_QUERY_BYTES = 1 << 20;
export const MOST_SUBSCRIPTIONS_A_SOCKET = 1000;
