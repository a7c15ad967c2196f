// Counts, times and long texts as the console writes them. Times are in UTC, as everywhere in Ontide.

const GROUPED = new Intl.NumberFormat('en');

export function formatCount(count: number): string {
  return GROUPED.format(count);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `2026-03-01 10:00:02`, from the service's ISO 8601. */
export function formatTime(time: string): string {
  return time.replace('T', ' ').replace(/Z$/, '');
}

/** Without the fraction, for a time that is no instant's but says how far something has got. */
export function toSeconds(time: string): string {
  return time.replace(/\.\d+/, '');
}

export function clipped(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}
