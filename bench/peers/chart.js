// The peers' figures as an SVG bar chart. It has no background, and its colours stand out on both white and black pages.

const [TEXT, OURS, THEIRS] = ['#768390', '#2f81f7', '#8c959f'];
const [WIDTH, LABEL_WIDTH, BAR_WIDTH] = [720, 150, 490];
const [ROW, BAR, HEADING, TOP] = [21, 14, 38, 44];

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const text = (x, y, content, attributes = '') => `<text x="${x}" y="${y}"${attributes}>${escaped(content)}</text>`;
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** One query's bars, the fastest first, on a linear scale of their own. The first figure is Ontide's. */
function panel(query, figures, top) {
  const shown = figures.filter(({ rate, fault }) => rate > 0 && !fault).sort((a, b) => b.rate - a.rate);
  const rows = shown.flatMap((figure, at) => {
    const y = top + HEADING + at * ROW;
    const width = Math.max(1, Math.round((BAR_WIDTH * figure.rate) / shown[0].rate));
    const [fill, style] = figure === figures[0] ? [OURS, ` fill="${OURS}" font-weight="bold"`] : [THEIRS, ''];
    return [
      text(LABEL_WIDTH - 10, y + BAR - 2, figure.label, ` text-anchor="end"${style}`),
      `<rect x="${LABEL_WIDTH}" y="${y}" width="${width}" height="${BAR}" fill="${fill}"/>`,
      text(LABEL_WIDTH + width + 8, y + BAR - 2, compact.format(figure.rate), style),
    ];
  });
  return [text(LABEL_WIDTH, top + HEADING - 9, query, ' font-size="14" font-weight="bold"'), ...rows];
}

/** `figures` has a list for each query. A peer whose answers differ gets no bar. */
export function chartOf(figures, unit, machine) {
  const title = `${unit} on the sensor workload, from CSV to CSV`;
  const parts = [
    text(8, 18, title, ' font-size="16" font-weight="bold"'),
    text(8, 38, `Steady rates. Each query has its own scale. ${machine}`),
  ];
  let height = TOP;
  for (const [query, list] of Object.entries(figures)) {
    parts.push(...panel(query, list, height));
    height += HEADING + list.length * ROW;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"
  role="img" fill="${TEXT}" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="13">
<title>${escaped(title)}</title>
${parts.join('\n')}
</svg>
`;
}
