// Why an answer is missing: the part that fails, what there is instead, and where to look next.

import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Reason } from '../../server/shapes.js';
import { Button } from '../ui/controls.js';
import { formatTime } from '../ui/format.js';
import { messageOf } from '../ui/states.js';
import { Chip, Marked, Section, Where } from '../ui/parts.js';
import { AskNext, upstreamQuestion } from './asking.js';
import { Proof } from './proof-view.js';
import { SourceRows } from './source-rows.js';

const TITLES: Readonly<Record<string, string | undefined>> = {
  'no-mapping': 'Nothing gives this class or property',
  'near-miss': 'The data has nearly this name',
  'type-mismatch': 'The types do not fit',
  'never-join': 'Two terms can never be the same',
  'wrong-place': 'A pattern looks in the wrong place',
  'implied-only': 'Only an unnamed individual matches',
  'unused-axiom': 'An axiom is not used in full',
  'outside-window': 'The rows are outside the window',
  'no-match': 'A pattern has no match',
  filter: 'A condition rejects it',
  having: 'HAVING rejects it',
  'not-exists': 'NOT EXISTS removes it',
  minus: 'MINUS removes it',
  limit: 'LIMIT or OFFSET leaves it out',
  'aggregate-value': 'The group has another value',
  'other-value': 'The answer has another value',
  'invalid-triple': 'The template makes no valid triple',
  'late-row': 'A row came too late',
  'duplicate-row': 'A row was set aside as a duplicate',
  'window-open': 'The window is still open',
  'not-an-instant': 'The query is not evaluated at that time',
  'not-retained': 'The rows are no longer kept',
  'given-earlier': 'It was given earlier',
  'not-removed': 'It still holds',
};

const ABOUT_TERMS = ['no-mapping', 'near-miss', 'unused-axiom', 'no-match'];

export function ReasonView({ reason, time }: { readonly reason: Reason; readonly time?: string }): JSX.Element {
  const { code, message, hint, file, line, rows, because, others = [], streams = [], instants = [], upstream } = reason;
  const askNext = useContext(AskNext);
  const ways = [
    ...instants.map((instant) => (
      <Button icon="clock" onClick={() => askNext({ time: instant })}>
        Ask at {formatTime(instant)}
      </Button>
    )),
    ...(upstream ? [upstream.query] : []).map((query) => (
      <Button icon="right" onClick={() => askNext(upstreamQuestion(query, time))}>
        Ask about {query}
      </Button>
    )),
    ...streams.map((name) => <Chip to={{ view: 'flow', item: `stream:${name}` }}>See stream {name}</Chip>),
    ...(ABOUT_TERMS.includes(code) ? [<Chip to={{ view: 'ontology' }}>See the ontology</Chip>] : []),
  ];
  return (
    <>
      <div class="reason">
        <h3>{TITLES[code] ?? code}</h3>
        <p>
          <Marked text={messageOf(message)} /> <Where file={file} line={line} />
        </p>
        {hint !== undefined && (
          <p>
            <Marked text={hint} />
          </p>
        )}
      </div>
      {ways.length > 0 && <p class="row-of">{ways}</p>}
      {(rows?.length ?? 0) + (because?.length ?? 0) > 0 && (
        <Section title="What there is">
          <SourceRows rows={rows} />
          <Proof steps={because ?? []} />
        </Section>
      )}
      {others.map((other) => (
        <Section title="In another branch">
          <ReasonView reason={other} time={time} />
        </Section>
      ))}
    </>
  );
}
