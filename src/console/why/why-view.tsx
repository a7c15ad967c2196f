// Why an answer is there, or why it is not.

import './why.css';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Explanation } from '../../server/shapes.js';
import { Problem } from '../shell/http.js';
import type { Question } from '../shell/question.js';
import { version } from '../shell/server.js';
import { Button } from '../ui/controls.js';
import { formatTime, plural } from '../ui/format.js';
import { Icon } from '../ui/icon.js';
import { Empty, Failure, Loading, messageOf, Notice } from '../ui/states.js';
import { TermView } from '../ui/term.js';
import { useLoaded } from '../ui/use-loaded.js';
import { Code, Marked, Section, Summary, Warnings } from '../ui/parts.js';
import { AskNext, explain, type Asking } from './asking.js';
import { Proof } from './proof-view.js';
import { QuestionForm } from './question-form.js';
import { ReasonView } from './reason-view.js';

function Verdict({ explanation, name }: { readonly explanation: Explanation; readonly name: string }): JSX.Element {
  const { holds, count, time, answer, answers } = explanation;
  const asked = Object.entries(answer).map(([variable, value]) => `?${variable} = ${value}`);
  const such = asked.length > 0 ? 'such ' : '';
  const given = count === 1 && such ? 'this answer' : plural(count, `${such}answer`);
  return (
    <div class={`verdict tone-${holds ? 'good' : 'warn'}`} role="status">
      <Icon name={holds ? 'check' : 'close'} />
      <div>
        <h3>
          {name} gives {holds ? given : `no ${such}answer`}
        </h3>
        <p class="muted numeric">
          {time ? `At ${formatTime(time)}, under` : 'Under'} version {explanation.version}
          {count > answers.length && ` · the first ${answers.length} are explained`}
        </p>
        {!holds && such && <Code text={asked.join(', ')} />}
      </div>
    </div>
  );
}

function AnswerView({ binding, steps, axioms, mappings, rows }: Explanation['answers'][number]): JSX.Element {
  const parts = [plural(axioms.length, 'axiom'), plural(mappings.length, 'mapping'), plural(rows.length, 'row')];
  return (
    <div class="explained">
      <dl class="facts">
        {Object.entries(binding).map(([name, term]) => (
          <>
            <dt>
              <span class="token-variable">?{name}</span>
            </dt>
            <dd>
              <TermView term={term} />
            </dd>
          </>
        ))}
      </dl>
      <Section title={['Proof', ...parts.filter((part) => !part.startsWith('0'))].join(' · ')}>
        <Proof steps={steps} />
      </Section>
    </div>
  );
}

function Findings({ explanation }: { readonly explanation: Explanation }): JSX.Element {
  const { reason, answers, notes, warnings, time } = explanation;
  return (
    <>
      {reason && <ReasonView reason={reason} time={time} />}
      {notes.map((note) => (
        <Notice tone="accent">{messageOf(note)}</Notice>
      ))}
      {answers.length === 1 ? (
        <AnswerView {...answers[0]} />
      ) : (
        answers.map((answer, at) => (
          <details class="fold one-of-several" open={at === 0}>
            <Summary>
              <span>
                <Marked brief text={answer.text || 'The answer'} />
              </span>
            </Summary>
            <AnswerView {...answer} />
          </details>
        ))
      )}
      <Warnings list={warnings} />
    </>
  );
}

function Inquiry({ asking, isOpen }: { readonly asking: Asking; readonly isOpen: boolean }): JSX.Element {
  const [tries, setTries] = useState(0);
  // A change to the ontology may change the explanation.
  const { value, error } = useLoaded((signal) => explain(asking, signal), [version.value, tries]);
  const name = 'query' in asking.subject ? asking.subject.query : 'The query';
  if (error instanceof Problem && error.code === 'unsupported') {
    return (
      <Empty icon="info" title="There is no proof to show">
        <p>{messageOf(error).replace(/ `explain`.*/, '')}</p>
      </Empty>
    );
  }
  return (
    <>
      <details class="fold question" open={isOpen}>
        <Summary>{isOpen ? 'Name the answer that you expect' : 'Ask about other values, or another instant'}</Summary>
        <QuestionForm asking={asking} />
      </details>
      {error !== undefined && <Failure error={error} />}
      {error instanceof Problem && error.status !== 400 && (
        <p>
          <Button onClick={() => setTries(tries + 1)}>Try again</Button>
        </p>
      )}
      {value && <Verdict explanation={value} name={name} />}
      {value && <Findings explanation={value} />}
      {!value && error === undefined && <Loading what="Looking into it" />}
    </>
  );
}

export function WhyView({ question }: { readonly question: Question }): JSX.Element {
  const [followed, setFollowed] = useState({ from: question, trail: [] as readonly Asking[] });
  const sheet = useRef<HTMLDivElement>(null);
  const trail = followed.from === question ? followed.trail : [];
  const asking = trail.at(-1) ?? { ...question, answer: question.answer ?? {} };

  function follow(next: readonly Asking[]): void {
    setFollowed({ from: question, trail: next });
    // What had the focus is about to go.
    sheet.current?.focus();
    sheet.current?.scrollTo(0, 0);
  }

  return (
    <div class="why sheet scroll" tabIndex={-1} ref={sheet}>
      {trail.length > 0 && (
        <Button kind="quiet" icon="undo" onClick={() => follow(trail.slice(0, -1))}>
          Back to the last question
        </Button>
      )}
      <AskNext.Provider value={(difference) => follow([...trail, { ...asking, ...difference }])}>
        <Inquiry
          key={trail.at(-1) ?? question}
          asking={asking}
          isOpen={asking.subject === question.subject && (!question.answer || trail.length > 0)}
        />
      </AskNext.Provider>
    </div>
  );
}
