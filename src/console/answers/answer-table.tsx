// Answers as a table. Only the lines in sight are in the page, so its length costs nothing.

import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { question } from '../shell/question.js';
import { prefixes } from '../shell/server.js';
import { formatTime } from '../ui/format.js';
import { TermView } from '../ui/term.js';
import { shortText, termOf } from '../ui/terms.js';
import { useSize } from '../ui/use-size.js';
import type { Line, Lines } from './lines.js';

/** In pixels, as in the style sheet. */
const LINE_HEIGHT = 28;
const SPARE_LINES = 4;
/** Browsers make no element higher than some 17 million pixels. */
export const MOST_LINES = 500_000;
/** In characters. */
const [NARROWEST, WIDEST] = [8, 64];

const MARKS = {
  gained: { sign: '+', label: 'New since the change' },
  lost: { sign: '−', label: 'Gone since the change' },
};

interface TableProps {
  readonly vars: readonly string[];
  readonly numbers: readonly string[];
  readonly lines: Lines;
  readonly isLog: boolean;
  /** Whether the lines stand still. When they move again, a log goes back to its top. */
  readonly isPaused: boolean;
  /** Told when the user begins and ceases to read, by scrolling a log, by the keyboard or with a button held down. */
  readonly onReading: (how: 'scroll' | 'keys' | 'pointer', isReading: boolean) => void;
  readonly onWhy?: (line: Line) => void;
}

export function AnswerTable({ vars, numbers, lines, isLog, isPaused, onReading, onWhy }: TableProps): JSX.Element {
  const grid = useRef<HTMLDivElement>(null);
  const id = useId();
  const { height } = useSize(grid);
  const [top, setTop] = useState(0);
  const [chosen, setChosen] = useState<number>();
  // Columns only grow, so that they do not jitter as values come and go.
  const widths = useRef(new Map<string, number>()).current;

  useLayoutEffect(() => {
    if (isPaused) return;
    setChosen(undefined);
    if (isLog) grid.current?.scrollTo({ top: 0 });
  }, [isPaused, isLog]);

  const count = Math.min(lines.count, MOST_LINES);
  const page = Math.max(1, Math.floor(height / LINE_HEIGHT) - 1);
  const first = Math.max(0, Math.min(Math.floor(top / LINE_HEIGHT), count - page) - SPARE_LINES);
  const shown = Array.from({ length: Math.min(count - first, page + 2 * SPARE_LINES) }, (_, at) =>
    lines.at(first + at),
  );

  function widthOf(name: string, textOf: (line: Line) => string): string {
    const lengths = shown.map((line) => textOf(line).length);
    widths.set(name, Math.min(WIDEST, Math.max(widths.get(name) ?? NARROWEST, name.length, ...lengths)));
    // The cell's padding, and two pixels for the rounding of a term's parts.
    return `calc(${widths.get(name)}ch + 34px)`;
  }
  const columns = vars.map((name) =>
    widthOf(name, ({ row }) => {
      const term = termOf(row, name);
      return term ? shortText(term, prefixes.value) + (term['xml:lang'] ? `@${term['xml:lang']}` : '') : '';
    }),
  );
  if (isLog) columns.unshift(widthOf('time, UTC', ({ time }) => formatTime(time ?? '')));
  const template = { gridTemplateColumns: `16px ${columns.join(' ')} minmax(max-content, 1fr)` };
  const classOf = (name: string): string | undefined => (numbers.includes(name) ? 'number' : undefined);

  function onKeyDown(event: KeyboardEvent): void {
    const at = chosen ?? Math.ceil(top / LINE_HEIGHT) - 1;
    const moves: Record<string, number | undefined> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + page,
      PageUp: at - page,
      Home: 0,
      End: count,
    };
    const move = moves[event.key];
    if (move !== undefined) {
      const to = Math.max(0, Math.min(count - 1, move));
      const scrollTop = Math.min(to * LINE_HEIGHT, Math.max(top, (to + 1 - page) * LINE_HEIGHT));
      onReading('keys', true);
      setChosen(to);
      setTop(scrollTop);
      grid.current?.scrollTo({ top: scrollTop });
    } else if (event.key === 'Enter' && chosen !== undefined && chosen < count) {
      onWhy?.(lines.at(chosen));
    } else if (event.key === 'Escape') {
      question.value = undefined;
      onReading('keys', false);
      onReading('scroll', false);
    } else {
      return;
    }
    event.preventDefault();
  }

  function onPointerDown(): void {
    onReading('pointer', true);
    const released = new AbortController();
    function release(): void {
      released.abort();
      // After the click, which must find the line that was pressed.
      setTimeout(() => onReading('pointer', false));
    }
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, release, { signal: released.signal });
  }

  return (
    <div
      class="answer-table"
      role="grid"
      ref={grid}
      tabIndex={0}
      aria-label="Answers"
      aria-description="The arrow keys choose a row, Enter asks why, and Escape goes on live."
      aria-readonly="true"
      aria-rowcount={count + 1}
      aria-activedescendant={chosen === undefined ? undefined : `${id}-${chosen}`}
      onKeyDown={onKeyDown}
      onPointerDown={onPointerDown}
      onBlur={() => question.value ?? onReading('keys', false)}
      onScroll={({ currentTarget: { scrollTop } }) => {
        setTop(scrollTop);
        if (isLog) onReading('scroll', scrollTop > 0);
      }}
    >
      <div class="line head" role="row" aria-rowindex={1} style={template}>
        <span role="columnheader" aria-label="Change" />
        {isLog && <span role="columnheader">time, UTC</span>}
        {vars.map((name) => (
          <span key={name} role="columnheader" class={classOf(name)} title={name}>
            {name}
          </span>
        ))}
        <span role="columnheader" aria-label="Explanation" />
      </div>
      <div role="rowgroup" style={{ height: `${count * LINE_HEIGHT}px`, paddingTop: `${first * LINE_HEIGHT}px` }}>
        {shown.map((line, at) => (
          <div
            key={first + at}
            id={`${id}-${first + at}`}
            class={`line ${line.mark ?? ''} ${isLog && !line.opens ? 'goes-on' : ''}`}
            role="row"
            aria-rowindex={first + at + 2}
            aria-selected={first + at === chosen || line.row === question.value?.answer}
            style={template}
          >
            <span
              role="gridcell"
              class="mark"
              title={line.mark && MARKS[line.mark].label}
              aria-label={line.mark && MARKS[line.mark].label}
            >
              {line.mark && MARKS[line.mark].sign}
            </span>
            {isLog && (
              <span role="gridcell" class="time">
                {formatTime(line.time ?? '')}
              </span>
            )}
            {vars.map((name) => (
              <span key={name} role="gridcell" class={classOf(name)}>
                <TermView term={termOf(line.row, name)} />
              </span>
            ))}
            <span role="gridcell" class="why">
              {onWhy && (
                <button type="button" tabIndex={-1} onClick={() => onWhy(line)}>
                  {line.mark === 'lost' ? 'Why not?' : 'Why?'}
                </button>
              )}
            </span>
          </div>
        ))}
      </div>
    </div>
  );
}
