// The log of `serve`: what every command reports, as JSON for a machine, and held to a pace that can be read.

import { counted } from '../values/phrases.js';
import { badRowReporter, EXIT, report, reportFault, reportTo } from './report.js';

export type LogFormat = 'text' | 'json';

/** Milliseconds in which each stream may report so many bad rows, and all clients together so many faults. */
const PERIOD = 60_000;
const FAULTS_SHOWN = 20;

export async function openLog(format: LogFormat = process.stderr.isTTY ? 'text' : 'json'): Promise<void> {
  if (format === 'text') return;
  const { pino } = await import('pino');
  const formatters = { level: (level: string) => ({ level }) };
  const logger = pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, process.stderr);
  reportTo(({ level, text, fields }) => logger[level]({ ...fields }, text));
  // Node would print these as text.
  process.removeAllListeners('warning').on('warning', ({ message }) => report({ level: 'warn', text: message }));
  process.on('uncaughtException', (error) => {
    reportFault(error);
    process.exit(EXIT.fault);
  });
}

/** For what a producer or a client can bring about any number of times. What is left out is counted. */
export class Rations {
  readonly badRows = badRowReporter();
  readonly #timer = setInterval(() => this.#renew(), PERIOD).unref();
  #faults = 0;

  faults<Details extends unknown[]>(tell: (...details: Details) => void): (...details: Details) => void {
    return (...details) => {
      if (this.#faults++ < FAULTS_SHOWN) tell(...details);
    };
  }

  close(): void {
    clearInterval(this.#timer);
    this.#renew();
  }

  #renew(): void {
    for (const [stream, count] of this.badRows.renew()) {
      const text = `stream ${stream}: ${counted(count, 'more bad row is', 'more bad rows are')} not shown`;
      report({ level: 'warn', text, fields: { stream, count } });
    }
    const count = this.#faults - FAULTS_SHOWN;
    const text = `${counted(count, 'more fault is', 'more faults are')} not shown`;
    if (count > 0) report({ level: 'error', text, fields: { count } });
    this.#faults = 0;
  }
}
