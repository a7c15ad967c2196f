// The axioms that mention a term, or that a document has.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Axioms } from '../../server/shapes.js';
import { requestJson } from '../shell/http.js';
import { Badge, Button } from '../ui/controls.js';
import { formatCount } from '../ui/format.js';
import { Failure } from '../ui/states.js';
import { useLoaded } from '../ui/use-loaded.js';
import { Code, Where } from '../ui/parts.js';
import { proposeRetraction } from './changes.js';

const PAGE = 50;

interface AxiomProps extends Pick<Axioms['axioms'][number], 'text' | 'line' | 'status' | 'leftOut'> {
  /** Absent where all are of one document. */
  readonly file?: string;
  readonly onRetract?: () => void;
}

export function AxiomItem({ text, file, line, status, leftOut, onRetract }: AxiomProps): JSX.Element {
  const statement = text.replace(/ \.$/, '');
  return (
    <li>
      <div>
        <Code text={statement} />
        <Where file={file} line={line} />
        {status !== 'used' && (
          <p class="muted">
            <Badge tone="warn">{status}</Badge> Reasoning leaves out {leftOut}.
          </p>
        )}
      </div>
      {onRetract && (
        <Button kind="quiet" icon="trash" label={`Take back ${statement}`} title="Retract…" onClick={onRetract} />
      )}
    </li>
  );
}

interface ListProps {
  readonly of: { about: string } | { document: string };
  /** What says that there is such a term or document. The list is loaded again when that has been. */
  readonly entry: object;
}

/** Give it a key, so that one list's page and axioms are not shown for the next. */
export function AxiomList({ of, entry }: ListProps): JSX.Element {
  const [offset, setOffset] = useState(0);
  const path = `axioms?${new URLSearchParams({ ...of, limit: String(PAGE), offset: String(offset) })}`;
  const { value, error } = useLoaded((signal) => requestJson<Axioms>(path, { signal }), [path, entry]);
  if (error) return <Failure error={error} />;
  if (!value) return <p class="muted loading">Loading…</p>;
  if (value.count === 0) return <p class="muted">None.</p>;
  return (
    <>
      <ul class="axiom-list">
        {value.axioms.map((axiom) => (
          <AxiomItem
            {...axiom}
            file={'about' in of ? axiom.document : undefined}
            onRetract={() => proposeRetraction(axiom.text, axiom.document)}
          />
        ))}
      </ul>
      {(value.count > PAGE || offset > 0) && (
        <p class="row-of">
          <Button disabled={offset === 0} onClick={() => setOffset(offset - PAGE)}>
            Previous
          </Button>
          <Button disabled={offset + PAGE >= value.count} onClick={() => setOffset(offset + PAGE)}>
            Next
          </Button>
          <span class="muted numeric">
            {formatCount(Math.min(offset + 1, value.count))}–{formatCount(Math.min(offset + PAGE, value.count))} of{' '}
            {formatCount(value.count)}
          </span>
        </p>
      )}
    </>
  );
}
