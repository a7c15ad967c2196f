// A proof, from the parts of a query through axioms and mappings down to rows.

import type { ComponentChildren, JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { Remark, Step } from '../../server/shapes.js';
import { Badge, Button, type Tone } from '../ui/controls.js';
import { Icon } from '../ui/icon.js';
import { messageOf } from '../ui/states.js';
import { Code, Marked, Summary, Where } from '../ui/parts.js';
import { AskNext, upstreamQuestion } from './asking.js';
import { chainOf, repeatsIn, type Repeats } from './proof.js';
import { SourceRows } from './source-rows.js';

interface StepsProps {
  readonly steps: readonly Step[];
  readonly repeats: Repeats;
}

interface StepProps extends Pick<StepsProps, 'repeats'> {
  readonly step: Step;
}

interface GroundProps {
  readonly name: string;
  readonly tone: Tone;
  readonly at: Pick<Remark, 'file' | 'line'>;
  readonly children?: ComponentChildren;
}

function Ground({ name, tone, at, children }: GroundProps): JSX.Element {
  return (
    <p class="ground">
      <Badge tone={tone}>{name}</Badge>
      <span>
        {children}
        <Where file={at.file} line={at.line} />
      </span>
    </p>
  );
}

/** What gives a step, other than further steps. */
function Grounds({ step: { axiom, mapping, rows, document, upstream }, repeats }: StepProps): JSX.Element {
  const askNext = useContext(AskNext);
  const source = (
    <>
      <SourceRows rows={rows} />
      {upstream && (
        <Button icon="right" onClick={() => askNext(upstreamQuestion(upstream.query, upstream.time, rows?.at(0)))}>
          Why did {upstream.query} give this?
        </Button>
      )}
    </>
  );
  return (
    <>
      {axiom && (
        <Ground name="by axiom" tone="accent" at={axiom}>
          <Code text={axiom.text} />
        </Ground>
      )}
      {mapping && (
        <Ground name="by mapping" tone="good" at={mapping}>
          {mapping.name && <Code text={mapping.name} />}
        </Ground>
      )}
      {document && <Ground name="stated in" tone="plain" at={document} />}
      {rows && repeats.has(rows) ? (
        <details class="fold same-rows">
          <Summary>
            From the same {rows.length === 1 ? 'row' : 'rows'} of {rows[0].source} as above
          </Summary>
          <div class="source-rows">{source}</div>
        </details>
      ) : (
        source
      )}
    </>
  );
}

function Chain({ step, repeats }: StepProps): JSX.Element {
  const chain = chainOf(step);
  return (
    <ol class="chain">
      {chain.map((link, at) => (
        <li>
          <Code text={link.text} brief />
          <Grounds step={link} repeats={repeats} />
          {at === chain.length - 1 && <Steps steps={link.because ?? []} repeats={repeats} />}
        </li>
      ))}
    </ol>
  );
}

function StepView({ step, repeats, isFirst }: StepProps & { readonly isFirst: boolean }): JSX.Element {
  const { kind, text, because = [] } = step;
  if (kind === 'fact') return <Chain step={step} repeats={repeats} />;
  if (kind === 'axiom') return <Grounds step={step} repeats={repeats} />;
  const below = (
    <div class="proof-below">
      <Grounds step={step} repeats={repeats} />
      <Steps steps={because} repeats={repeats} />
    </div>
  );
  if (kind === 'pattern') {
    return (
      <details class="fold proof-pattern" open={!repeats.has(step)}>
        <Summary>
          <Code text={text} />
          <span class="spacer" />
          <span class="where">{repeats.has(step) ? 'as above' : 'pattern'}</span>
        </Summary>
        {below}
      </details>
    );
  }
  const words = (
    <span>
      <Marked brief text={messageOf(kind === 'solution' ? `solution ${text}` : text)} />
    </span>
  );
  if (because.length > 0) {
    return (
      <details class="fold" open={kind !== 'solution' || isFirst}>
        <Summary>{words}</Summary>
        {below}
      </details>
    );
  }
  return (
    <>
      <p class={`proof-remark ${kind}`}>
        <Icon name={kind === 'note' ? 'info' : 'check'} />
        {words}
      </p>
      <Grounds step={step} repeats={repeats} />
    </>
  );
}

function Steps({ steps, repeats }: StepsProps): JSX.Element | null {
  if (steps.length === 0) return null;
  return (
    <ul class="proof">
      {steps.map((step, at) => (
        <li>
          <StepView step={step} repeats={repeats} isFirst={at === 0} />
        </li>
      ))}
    </ul>
  );
}

export function Proof({ steps }: Pick<StepsProps, 'steps'>): JSX.Element {
  return <Steps steps={steps} repeats={useMemo(() => repeatsIn(steps), [steps])} />;
}
