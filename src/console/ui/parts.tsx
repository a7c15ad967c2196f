// Small pieces that the views share.

import './parts.css';
import type { ComponentChildren, JSX } from 'preact';
import type { Remark } from '../../server/shapes.js';
import { linkTo, type Place } from '../shell/place.js';
import { prefixes } from '../shell/server.js';
import { Icon } from './icon.js';
import { messageOf, Notice } from './states.js';
import { prefixedName } from './terms.js';
import { tokensOf, type Token } from './tokens.js';

interface TextProps {
  readonly text: string;
  /** Leaves an IRI's host and a number's datatype to the tooltip. */
  readonly brief?: boolean;
}

function briefly({ kind, text }: Token): string {
  if (kind === 'typed') return text.slice(1, text.lastIndexOf('"'));
  if (kind !== 'iri') return text;
  return prefixedName(text.slice(1, -1), prefixes.value).replace(/^<\w+:\/\/[^/]+(?=\/[^>])/, '<…');
}

/** Turtle, or words with Turtle in them, in the editor's colours. */
export function Marked({ text, brief }: TextProps): JSX.Element {
  return (
    <>
      {tokensOf(text).map((token) => {
        if (token.kind === 'plain' || token.kind === 'comment') return token.text;
        const kind = /^(?:rdfs?|owl|ontide):/.test(token.text) ? 'keyword' : token.kind;
        const shown = brief ? briefly(token) : token.text;
        return (
          <span class={`token-${kind}`} title={shown === token.text ? undefined : token.text}>
            {shown}
          </span>
        );
      })}
    </>
  );
}

export function Code(props: TextProps): JSX.Element {
  return (
    <code class="marked">
      <Marked {...props} />
    </code>
  );
}

/** A file and line. The folders are left to the tooltip. */
export function Where({ file, line }: Pick<Remark, 'file' | 'line'>): JSX.Element | null {
  if (file === undefined) return null;
  const at = line === undefined ? '' : `:${line}`;
  return (
    <span class="where" title={file + at}>
      {file.replace(/.*[/\\]/, '') + at}
    </span>
  );
}

export function Warnings({ list }: { readonly list: readonly (Remark & { hint?: string })[] }): JSX.Element {
  return (
    <>
      {list.map(({ message, hint, file, line }) => (
        <Notice tone="warn">
          {messageOf(message)} <Where file={file} line={line} />
          {file === undefined && line !== undefined && <span class="where">line {line}</span>}
          {hint && <p class="muted">{hint}</p>}
        </Notice>
      ))}
    </>
  );
}

interface TitledProps {
  readonly title: string;
  readonly children: ComponentChildren;
}

export function Section({ title, children }: TitledProps): JSX.Element {
  return (
    <section class="sheet-section">
      <h3 class="caption">{title}</h3>
      {children}
    </section>
  );
}

/** An entry of a `dl.facts`. */
export function Fact({ title, children }: TitledProps): JSX.Element {
  return (
    <>
      <dt>{title}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function Chip({ to, children }: { readonly to: Place; readonly children: ComponentChildren }): JSX.Element {
  return (
    <a class="chip" href={linkTo(to)}>
      {children}
    </a>
  );
}

/** The head of a `details.fold`. */
export function Summary({ children }: { readonly children: ComponentChildren }): JSX.Element {
  return (
    <summary>
      <Icon name="right" />
      {children}
    </summary>
  );
}

interface SearchProps {
  readonly label: string;
  readonly value: string;
  readonly onChange: (text: string) => void;
  readonly onKeyDown?: (event: KeyboardEvent) => void;
}

export function Search({ label, value, onChange, onKeyDown }: SearchProps): JSX.Element {
  return (
    <span class="search-field">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </span>
  );
}
