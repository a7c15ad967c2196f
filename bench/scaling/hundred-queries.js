// A hundred different queries on the workload's stream: ten kinds of question, each with ten windows and its own constants.

const WINDOWS = [
  [10, 10],
  [20, 10],
  [30, 10],
  [60, 10],
  [15, 15],
  [60, 15],
  [120, 20],
  [30, 30],
  [300, 30],
  [60, 60],
];
const KINDS = ['Pyrometer', 'Thermocouple'];

/** Each gives a description, as in direct.js, for a number from 0 to 9. */
const QUESTIONS = {
  peaks: (n) => ({ by: 'sensor', above: 99 + n / 10 }),
  dips: (n) => ({ by: 'sensor', kind: KINDS[n % 2], below: (n + 1) / 10 }),
  roomSensorMeans: (n) => ({ by: 'sensor', room: 5 * n, figure: 'mean' }),
  hotSensors: (n) => ({ by: 'sensor', figure: 'mean', over: 70.0001 - 2 * n }),
  roomHighs: (n) => ({ by: 'room', kind: KINDS[n % 2], below: 95 + n / 2, figure: 'max' }),
  roomLows: (n) => ({ by: 'room', above: 2 * n, figure: 'min' }),
  roomSpreads: (n) => ({ by: 'room', kind: KINDS[(n + 1) % 2], below: 100 - n, figure: 'spread' }),
  bandCounts: (n) => ({ by: 'room', above: 10 * n, below: 10 * n + 10, figure: 'count' }),
  alarmedSensors: (n) => ({ by: 'room', above: 90 + n, figure: 'sensors' }),
  kindTotals: (n) => ({ by: 'kind', room: 5 * n + 1, figure: 'sum' }),
};

const EXPRESSIONS = {
  count: 'COUNT(*)',
  sum: 'SUM(?v)',
  mean: 'AVG(?v)',
  min: 'MIN(?v)',
  max: 'MAX(?v)',
  spread: 'MAX(?v) - MIN(?v)',
  sensors: 'COUNT(DISTINCT ?sensor)',
};

function textOf({ range, step, kind, room, above, below, by, figure, over }) {
  const expression = EXPRESSIONS[figure];
  const lines = [
    'PREFIX : <http://example.org/plant#>',
    'PREFIX sosa: <http://www.w3.org/ns/sosa/>',
    `SELECT ?${by} (${expression ?? '?v'} AS ?figure)`,
    `FROM NAMED WINDOW :w ON <readings> [RANGE PT${range}S STEP PT${step}S]`,
    'WHERE {',
    kind && `  ?sensor a :${kind} .`,
    room !== undefined && `  <http://example.org/room/${room}> :houses ?sensor .`,
    by === 'room' && '  ?sensor a :TemperatureSensor ; :locatedIn ?room .',
    by === 'kind' && `  VALUES ?kind { :${KINDS.join(' :')} } ?sensor a ?kind .`,
    '  WINDOW :w { ?o a sosa:Observation ; sosa:madeBySensor ?sensor ; sosa:hasSimpleResult ?v }',
    above !== undefined && `  FILTER (?v > ${above})`,
    below !== undefined && `  FILTER (?v < ${below})`,
    '}',
    figure && `GROUP BY ?${by}`,
    over !== undefined && `HAVING (${expression} > ${over})`,
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

/** Those that `isSample` marks have each kind of question once, and each window once. */
export const HUNDRED_QUERIES = Object.entries(QUESTIONS).flatMap(([question, describe], place) =>
  WINDOWS.map(([range, step], n) => {
    const description = { range, step, ...describe(n) };
    return { name: `${question}${n}`, description, text: textOf(description), isSample: n === place };
  }),
);
