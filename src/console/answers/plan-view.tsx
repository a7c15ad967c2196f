// A query after each stage of compiling, as `ontide explain` prints it.

import './plan.css';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Check, Plans } from '../../server/shapes.js';
import { requestJson } from '../shell/http.js';
import type { Subject } from '../shell/question.js';
import { vocabulary } from '../shell/server.js';
import { Button } from '../ui/controls.js';
import { formatCount } from '../ui/format.js';
import { Empty, Failure, Loading } from '../ui/states.js';
import { useLoaded } from '../ui/use-loaded.js';
import { Marked } from '../ui/parts.js';

const FIRST_LINES = 300;

async function plansOf(subject: Subject, signal: AbortSignal): Promise<Plans> {
  if ('query' in subject) return requestJson(`queries/${encodeURIComponent(subject.query)}/plan`, { signal });
  const { text, ...rest } = subject;
  const given = Object.entries(rest).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const path = `check?${new URLSearchParams([['plan', ''], ...given])}`;
  const { plans = [], errors } = await requestJson<Check>(path, { body: text, type: 'text/plain', signal });
  if (errors.length > 0) throw new Error(errors[0].message);
  return plans;
}

function Line({ line }: { readonly line: string }): JSX.Element {
  const text = line.trimStart();
  return (
    <div class="plan-line">
      <span style={{ width: `${line.length - text.length}ch` }} />
      <span>
        <Marked text={text} />
      </span>
    </div>
  );
}

function Stage({ title, lines }: Plans[number]['sections'][number]): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? lines : lines.slice(0, FIRST_LINES);
  return (
    <section class="plan-stage" aria-label={title} tabIndex={-1}>
      <h3>{title}</h3>
      <div class="mono">
        {shown.map((line) => (
          <Line line={line} />
        ))}
      </div>
      {shown.length < lines.length && (
        <Button onClick={() => setWhole(true)}>Show all {formatCount(lines.length)} lines</Button>
      )}
    </section>
  );
}

export function PlanView({ subject }: { readonly subject: Subject }): JSX.Element {
  const { value, error } = useLoaded((signal) => plansOf(subject, signal), [JSON.stringify(subject), vocabulary.value]);
  const [part, setPart] = useState<string>();
  const stages = useRef<HTMLDivElement>(null);
  if (error) return <Failure error={error} />;
  if (!value) return <Loading what="Compiling" />;
  const plan = value.find(({ query }) => query === part) ?? value.at(0);
  if (!plan) return <Empty icon="plan" title="There is no plan" />;

  function show(at: number): void {
    const [list, stage] = [stages.current, stages.current?.children[at]];
    if (!list || !(stage instanceof HTMLElement)) return;
    list.scrollTop = stage.offsetTop;
    stage.focus({ preventScroll: true });
  }

  return (
    <div class="plan">
      <nav aria-label="Stages">
        {value.length > 1 && (
          <select aria-label="Part" value={plan.query} onChange={({ currentTarget }) => setPart(currentTarget.value)}>
            {value.map(({ query }) => (
              <option value={query}>{query}</option>
            ))}
          </select>
        )}
        {plan.sections.map(({ title }, at) => (
          <button type="button" onClick={() => show(at)}>
            {title}
          </button>
        ))}
      </nav>
      <div class="plan-stages scroll" role="group" aria-label="The plan" tabIndex={0} ref={stages} key={plan.query}>
        {plan.sections.map((section) => (
          <Stage key={section.title} {...section} />
        ))}
      </div>
    </div>
  );
}
