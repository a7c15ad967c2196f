// What came of a change to the ontology, or would.

import type { JSX } from 'preact';
import type { Binding, Change, Remark } from '../../server/shapes.js';
import { queries } from '../shell/server.js';
import { Badge, Button } from '../ui/controls.js';
import { clipped, formatCount, formatTime, plural } from '../ui/format.js';
import { Notice } from '../ui/states.js';
import { TermView } from '../ui/term.js';
import { Chip, Code, Section, Summary, Warnings } from '../ui/parts.js';
import { termOf } from '../ui/terms.js';
import { undo, type Outcome } from './changes.js';

type Effect = NonNullable<Change['queries']>[number];

const LONGEST_QUOTE = 300;

function EffectView({ effect, open }: { readonly effect: Effect; readonly open: boolean }): JSX.Element {
  const { query, time, gained, lost, added, removed } = effect;
  const vars = [...new Set([...added, ...removed].flatMap((binding) => Object.keys(binding)))];
  const unlisted = gained + lost - added.length - removed.length;
  const rows = (bindings: readonly Binding[], word: 'gained' | 'lost'): JSX.Element[] =>
    bindings.map((binding) => (
      <tr class={word}>
        <td aria-label={word}>{word === 'gained' ? '+' : '−'}</td>
        {vars.map((name) => (
          <td>
            <TermView term={termOf(binding, name)} />
          </td>
        ))}
      </tr>
    ));
  return (
    <details class="fold effect" open={open}>
      <Summary>
        <strong>{query}</strong>
        {gained > 0 && <Badge tone="good">gains {formatCount(gained)}</Badge>}
        {lost > 0 && <Badge tone="bad">loses {formatCount(lost)}</Badge>}
        <span class="spacer" />
        {time && <span class="where">{formatTime(time)}</span>}
      </Summary>
      <div class="small-table" tabIndex={0} role="group" aria-label={`What ${query} would gain and lose`}>
        <table>
          <thead>
            <tr>
              <th aria-label="Change" />
              {vars.map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows(added, 'gained')}
            {rows(removed, 'lost')}
          </tbody>
        </table>
      </div>
      {unlisted > 0 && <p class="muted">And {formatCount(unlisted)} more.</p>}
    </details>
  );
}

function DryRun({ effects }: { readonly effects: readonly Effect[] }): JSX.Element {
  const changed = effects.filter(({ gained, lost }) => gained + lost > 0);
  const same = effects.filter(({ gained, lost }) => gained + lost === 0).map(({ query }) => query);
  const count = plural(changed.length, 'query', 'queries');
  return (
    <Section title="Dry run">
      <p role="status">
        {changed.length > 0 && `The latest answer of ${count} would change. `}
        {effects.length === 0 && 'No running query would be affected.'}
        {same.length > 0 && (
          <span class={changed.length > 0 ? 'muted' : ''}>
            {same.join(', ')} would have a new plan, and for now the same answer.
          </span>
        )}
      </p>
      {changed.map((effect, at) => (
        <EffectView key={effect.query} effect={effect} open={at < 3} />
      ))}
    </Section>
  );
}

function Replanned({ names }: { readonly names: readonly string[] }): JSX.Element {
  if (names.length === 0) return <p class="muted">No running query is affected.</p>;
  const isRegistered = (name: string): boolean => queries.value.some((query) => query.name === name);
  return (
    <p class="row-of">
      <span class="muted">New plans, from their next instant:</span>
      {names.map((name) =>
        isRegistered(name) ? <Chip to={{ view: 'queries', item: name }}>{name}</Chip> : <span>{name}</span>,
      )}
    </p>
  );
}

interface OutcomeProps {
  readonly outcome: Outcome;
  readonly onPlace: (place: Remark) => void;
}

export function OutcomeView({ outcome, onPlace }: OutcomeProps): JSX.Element {
  if (outcome.kind === 'refused') {
    const { fault, isUndoing } = outcome;
    return (
      <Notice tone="bad">
        {fault.message}{' '}
        {fault.line !== undefined && !isUndoing && (
          <button type="button" class="place-link" onClick={() => onPlace(fault)}>
            Line {fault.line}
          </button>
        )}
      </Notice>
    );
  }
  const { kind, edit, change } = outcome;
  if (kind === 'unchanged') return <Notice tone="accent">This has been added before, so nothing has changed.</Notice>;
  const text = edit.text.trim();
  return (
    <>
      {kind !== 'tried' && (
        <Notice tone="good">
          <div class="change-made">
            <p>
              {kind === 'undone' ? 'Undone' : edit.action === 'add' ? 'Added' : 'Retracted'}. The ontology is at version{' '}
              {change.version}.{'\n'}
              {kind === 'made' && <Code text={clipped(text, LONGEST_QUOTE)} />}
            </p>
            {kind === 'made' && (
              <Button icon="undo" onClick={() => undo(edit, change)}>
                Undo
              </Button>
            )}
          </div>
        </Notice>
      )}
      <Warnings list={change.warnings} />
      {kind === 'tried' ? <DryRun effects={change.queries ?? []} /> : <Replanned names={change.replanned} />}
    </>
  );
}
