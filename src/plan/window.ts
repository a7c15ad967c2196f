// What a query says about a window. All times and lengths are whole ticks.

/** The events stamped in a stretch of time that ends at the window's latest instant. */
export interface Window {
  readonly range: number;
  /** The window's instants are the multiples of this, counted from the epoch. */
  readonly step: number;
  /** Which edges belong to the stretch. */
  readonly closed: 'left' | 'right' | 'both';
}

/** A window on a stream. Equal ones hold the same rows, whatever a query calls them. */
export interface StreamWindow {
  /** The stream's name in the catalog. */
  readonly stream: string;
  readonly window: Window;
}

export function windowKey({ stream, window }: StreamWindow): string {
  return JSON.stringify([stream, window.range, window.step, window.closed]);
}
