// What an output asks of the far side.

export interface Destination {
  /** So many messages may await their acknowledgements at once, and still arrive in order. */
  readonly inFlight: number;
  /** Resolves when the far side has acknowledged it. */
  send(message: string): Promise<void>;
  /** Fails what is under way. The next message connects afresh. */
  reset(): void;
}

/** Milliseconds for which an acknowledgement is awaited. */
export const PATIENCE = 30_000;

export class Refusal extends Error {
  /** Milliseconds that the far side asks us to wait. */
  readonly pause: number;

  constructor(message: string, pause = 0) {
    super(message);
    this.pause = pause;
  }
}
