// A tree with the keys of the ARIA pattern. Only the rows in sight are on the page.

import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { prefixes } from '../shell/server.js';
import { Icon } from '../ui/icon.js';
import { prefixedName } from '../ui/terms.js';
import { useSize } from '../ui/use-size.js';
import { hasData, mayHaveData, nameOf, type Group } from './hierarchy.js';
import type { Row } from './outline.js';

const ROW_HEIGHT = 26;
const SPARE_ROWS = 8;
const INDENT = 14;
/** Deeper rows are indented no further, or their names would be out of sight. */
const DEEPEST = 12;
const TYPING_PAUSE = 700;

interface TreeProps {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly selected: Group | undefined;
  /** Under a search, the rest are only the way to these. */
  readonly found: ReadonlySet<Group> | undefined;
  readonly element: RefObject<HTMLDivElement | null>;
  readonly onSelect: (group: Group) => void;
  readonly onToggle: (row: Row) => void;
}

function DataMark({ members }: Pick<Group, 'members'>): JSX.Element | null {
  if (!members.some(mayHaveData)) return null;
  const isSure = members.some(hasData);
  const label = isSure ? 'has data' : 'may have data';
  return <span class={`data-mark ${isSure ? 'sure' : ''}`} role="img" aria-label={label} title={`It ${label}`} />;
}

function RowText({ group: { id, members } }: Pick<Row, 'group'>): JSX.Element {
  const written = prefixedName(id, prefixes.value);
  const prefix = /^[^<:]+/.exec(written)?.[0];
  const others = members.slice(1, 4).map(nameOf);
  return (
    <span class="term-row-text" title={[written, members[0].comment].filter(Boolean).join('\n')}>
      {nameOf(members[0])}
      {others.length > 0 && <span class="muted"> ≡ {others.join(' ≡ ')}</span>}
      {prefix && <small aria-hidden="true">{prefix}</small>}
    </span>
  );
}

export function TermTree({ label, rows, selected, found, element, onSelect, onToggle }: TreeProps): JSX.Element {
  const { height } = useSize(element);
  const [top, setTop] = useState(0);
  // Where the keys have gone since the selection changed.
  const [cursor, setCursor] = useState<{ key: string; selected?: string }>();
  const typed = useRef({ text: '', at: 0 });
  const chosen = rows.findIndex(({ key }) => key === cursor?.key && selected?.id === cursor.selected);
  const best = chosen >= 0 ? chosen : rows.findIndex(({ group }) => group === selected && (found?.has(group) ?? true));
  const active = Math.max(0, best >= 0 ? best : rows.findIndex(({ group }) => found?.has(group)));

  useLayoutEffect(() => {
    const tree = element.current;
    if (!tree) return;
    const [least, most] = [(active + 1) * ROW_HEIGHT - tree.clientHeight, active * ROW_HEIGHT];
    const isFar = tree.scrollTop < least - 2 * ROW_HEIGHT || tree.scrollTop > most + 2 * ROW_HEIGHT;
    tree.scrollTop = isFar ? (least + most) / 2 : Math.min(most, Math.max(least, tree.scrollTop));
    setTop(tree.scrollTop);
  }, [active, cursor]);

  const moveTo = (row: Row | undefined): void => row && setCursor({ key: row.key, selected: selected?.id });
  const moveBy = (count: number): void => moveTo(rows[Math.max(0, Math.min(rows.length - 1, active + count))]);

  function select({ key, group }: Row): void {
    setCursor({ key, selected: group.id });
    onSelect(group);
  }

  function toggle(row: Row): void {
    moveTo(row);
    onToggle(row);
  }

  function typeAhead({ key, timeStamp }: KeyboardEvent): void {
    const text = (timeStamp - typed.current.at < TYPING_PAUSE ? typed.current.text : '') + key.toLowerCase();
    typed.current = { text, at: timeStamp };
    const fits = ({ group }: Row): boolean => nameOf(group.members[0]).toLowerCase().startsWith(text);
    moveTo(rows.slice(text.length > 1 ? active : active + 1).find(fits) ?? rows.find(fits));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows.at(active);
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
    const actions: Record<string, (() => unknown) | undefined> = {
      ArrowDown: () => moveBy(1),
      ArrowUp: () => moveBy(-1),
      PageDown: () => moveBy(page),
      PageUp: () => moveBy(-page),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      ArrowRight: () => (row.open ? moveBy(1) : row.open === false && toggle(row)),
      ArrowLeft: () => (row.open ? toggle(row) : moveTo(row.parent)),
      Enter: () => select(row),
      ' ': () => select(row),
    };
    const action = actions[event.key];
    if (!action && event.key.length > 1) return;
    event.preventDefault();
    if (action) action();
    else typeAhead(event);
  }

  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
  const inSight = Array.from({ length: Math.ceil(height / ROW_HEIGHT) + 2 * SPARE_ROWS }, (_, at) => first + at);
  // A screen reader needs the active row, wherever the tree is scrolled to.
  const drawn = [...new Set([...inSight, active])].filter((at) => at < rows.length).sort((a, b) => a - b);
  return (
    <div
      class="term-tree scroll"
      role="tree"
      aria-label={label}
      aria-activedescendant={`term-row-${active}`}
      tabIndex={0}
      ref={element}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
    >
      <div role="none" style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
        {drawn.map((at) => {
          const row = rows[at];
          const isWay = found && !found.has(row.group);
          return (
            <div
              key={row.key}
              id={`term-row-${at}`}
              class={`term-row ${at === active ? 'active' : ''} ${isWay ? 'muted' : found ? 'found' : ''}`}
              style={{ top: `${at * ROW_HEIGHT}px`, paddingLeft: `${(Math.min(row.level, DEEPEST) - 1) * INDENT}px` }}
              role="treeitem"
              aria-level={row.level}
              aria-posinset={row.position}
              aria-setsize={row.siblings}
              aria-expanded={row.open}
              aria-selected={row.group === selected}
              onClick={() => select(row)}
              onDblClick={() => row.open !== undefined && toggle(row)}
            >
              <span
                class="twisty"
                onClick={(event) => {
                  if (row.open === undefined) return;
                  event.stopPropagation();
                  toggle(row);
                }}
                onDblClick={(event) => event.stopPropagation()}
              >
                {row.open !== undefined && <Icon name={row.open ? 'down' : 'right'} />}
              </span>
              <RowText group={row.group} />
              <DataMark members={row.group.members} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
