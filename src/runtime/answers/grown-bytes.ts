// Room in a buffer that is written from front to back.

/** The buffer itself if `more` bytes fit after the first `length`, or else a larger copy of those. */
export function withRoom(bytes: Buffer, length: number, more: number): Buffer {
  if (length + more <= bytes.length) return bytes;
  const larger = Buffer.allocUnsafe(2 * length + more);
  bytes.copy(larger, 0, 0, length);
  return larger;
}
