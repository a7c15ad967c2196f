// The rows at the foot of a proof.

import type { JSX } from 'preact';
import { formatTime } from '../ui/format.js';
import { Where } from '../ui/parts.js';
import { tablesOf, type SourceRow } from './proof.js';

function RowTable({ rows }: { readonly rows: readonly SourceRow[] }): JSX.Element {
  const [{ kind, source, values, file, line }] = rows;
  const columns = Object.keys(values);
  const hasOwnTime = rows.some(({ time, values }) => time !== undefined && !Object.values(values).includes(time));
  const hasLines = rows.length > 1 && file !== undefined;
  const title = `${columns.length > 0 ? 'Row' : 'Event'}${rows.length > 1 ? 's' : ''} of ${kind} ${source}`;
  const notes = new Set(rows.flatMap(({ note }) => note ?? []));
  const hasNotes = notes.size > 0 && rows.length > 1;
  return (
    <div class="source-rows">
      <p class="ground">
        <span class="muted">{title}</span>
        <Where file={file} line={hasLines ? undefined : line} />
      </p>
      <div class="small-table" tabIndex={0} role="group" aria-label={title}>
        <table>
          <thead>
            <tr>
              {[...(hasLines ? ['line'] : []), ...(hasOwnTime ? ['event time'] : []), ...columns].map((name) => (
                <th scope="col">{name}</th>
              ))}
              {hasNotes && <th scope="col">note</th>}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                {hasLines && <td class="muted">{row.line}</td>}
                {hasOwnTime && <td>{row.time && formatTime(row.time)}</td>}
                {columns.map((name) => (
                  <td title={row.values[name] ?? undefined}>{row.values[name] ?? <i class="muted">null</i>}</td>
                ))}
                {hasNotes && <td title={row.note}>{row.note}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {!hasNotes && rows[0].note && <p class="muted">{rows[0].note}</p>}
    </div>
  );
}

export function SourceRows({ rows = [] }: { readonly rows?: readonly SourceRow[] }): JSX.Element {
  return (
    <>
      {tablesOf(rows).map((table) => (
        <RowTable rows={table} />
      ))}
    </>
  );
}
