// A sentence whose blanks write an axiom into the draft.

import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { prefixes, vocabulary } from '../shell/server.js';
import { Button } from '../ui/controls.js';
import { prefixedName } from '../ui/terms.js';
import { drafts } from './changes.js';
import { localName, search, type Sort } from './hierarchy.js';
import { isSort, rewritten, statementOf, UNFILLED, type Blank, type Starter } from './starters.js';

const MOST_SUGGESTIONS = 50;
const NAMES = { classes: 'class', properties: 'property', number: 'number', seconds: 'number' } as const;

function written(iri: string): string {
  return prefixedName(iri, prefixes.value);
}

function find(sort: Sort, name: string): string | undefined {
  const entry = vocabulary.value?.[sort].find(({ iri, label }) => label === name || localName(iri) === name);
  return entry && written(entry.iri);
}

interface BlankProps {
  readonly blank: Blank;
  readonly at: number;
  readonly value: string;
  readonly onChange: (text: string) => void;
}

function BlankField({ blank, at, value, onChange }: BlankProps): JSX.Element {
  const isTerm = isSort(blank);
  const entries = isTerm ? vocabulary.value?.[blank] : undefined;
  const fitting = useMemo(() => search(entries ?? [], value, written).slice(0, MOST_SUGGESTIONS), [entries, value]);
  return (
    <>
      <input
        class="mono"
        style={{ width: `${Math.max(isTerm ? 11 : 6, value.length) + (isTerm ? 6 : 3)}ch` }}
        aria-label={`Blank ${at + 1}, a ${NAMES[blank]}`}
        placeholder={NAMES[blank]}
        list={isTerm ? `blank-${at}` : undefined}
        autocomplete="off"
        spellcheck={false}
        value={value}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
      {isTerm && (
        <datalist id={`blank-${at}`}>
          {fitting.map(({ iri, label }) => (
            <option key={iri} value={written(iri)} label={label} />
          ))}
        </datalist>
      )}
    </>
  );
}

interface FormProps {
  readonly starter: Starter;
  /** What the blanks have at first. */
  readonly given: readonly string[];
  readonly onSubmit: () => void;
  readonly onClose: () => void;
}

export function StarterForm({ starter, given, onSubmit, onClose }: FormProps): JSX.Element {
  const [values, setValues] = useState(given);
  const form = useRef<HTMLDivElement>(null);
  const last = useRef<string | undefined>(undefined);
  useLayoutEffect(() => {
    const statement = statementOf(starter, values, find, '' in prefixes.value);
    drafts.add.value = rewritten(drafts.add.value, last.current, statement);
    last.current = statement;
  }, [values]);
  useLayoutEffect(() => {
    form.current?.querySelectorAll('input')[Math.max(0, given.indexOf(''))].focus();
    // A sentence that is given up leaves no half of an axiom behind.
    return () => {
      if (last.current?.includes(UNFILLED)) drafts.add.value = drafts.add.value.replace(last.current, '').trimEnd();
    };
  }, []);
  return (
    <div
      class="starter"
      role="group"
      aria-label="The axiom in words"
      ref={form}
      onKeyDown={({ key, target }) => key === 'Enter' && target instanceof HTMLInputElement && onSubmit()}
    >
      <div class="row-of">
        {starter.sentence.split(/\{(\d)\}/).map((part, place) => {
          if (place % 2 === 0) return part && <span>{part}</span>;
          const at = Number(part);
          const onChange = (text: string): void => setValues(values.with(at, text));
          return <BlankField blank={starter.blanks[at]} at={at} value={values[at]} onChange={onChange} />;
        })}
      </div>
      <Button kind="quiet" icon="close" label="Close the sentence" onClick={onClose} />
    </div>
  );
}
