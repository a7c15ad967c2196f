// Compares two CSV answers whose rows are an instant, an IRI and a number.

/** Sums of doubles round differently in a different order. */
const TOLERANCE = 1e-9;

function readAnswers(text) {
  const [header, ...lines] = text.trimEnd().split(/\r?\n/);
  const rows = lines.map((line) => {
    const [time, iri, value] = line.split(',');
    return { key: `${new Date(time).toISOString()},${iri}`, value: Number(value) };
  });
  return { header, rows: rows.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : a.value - b.value)) };
}

/** Says what differs, or gives undefined. */
export function difference(expectedText, actualText) {
  const expected = readAnswers(expectedText);
  const actual = readAnswers(actualText);
  if (expected.rows.length === 0) return 'there are no answers to compare';
  if (actual.header !== expected.header) return `the columns are ${actual.header}, not ${expected.header}`;
  if (actual.rows.length !== expected.rows.length) return `${actual.rows.length} rows, not ${expected.rows.length}`;
  for (const [at, want] of expected.rows.entries()) {
    const got = actual.rows[at];
    const agrees = got.key === want.key && Math.abs(got.value - want.value) <= TOLERANCE * Math.abs(want.value);
    if (!agrees) return `${got.key},${got.value} in place of ${want.key},${want.value}`;
  }
  return undefined;
}
