// The values and the instant that a question is about.

import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { prefixes } from '../shell/server.js';
import { Button } from '../ui/controls.js';
import { fullText, isNumeric, prefixedName } from '../ui/terms.js';
import { AskNext, type Asking } from './asking.js';

function written(value: Asking['answer'][string]): string {
  if (!value || typeof value === 'string') return value ?? '';
  if (value.type === 'uri') return prefixedName(value.value, prefixes.value);
  return isNumeric(value) ? value.value : fullText(value, prefixes.value);
}

export function QuestionForm({ asking }: { readonly asking: Asking }): JSX.Element {
  const askNext = useContext(AskNext);
  const [answer, setAnswer] = useState(asking.answer);
  const [time, setTime] = useState(asking.time ?? '');

  function submit(event: Event): void {
    event.preventDefault();
    const named = Object.entries(answer).filter(([, value]) => written(value).trim() !== '');
    askNext({ answer: Object.fromEntries(named), time: time.trim() || undefined });
  }

  const field = (name: string, value: string, hint: string, set: (text: string) => void): JSX.Element => (
    <label key={name}>
      <span class={name.startsWith('?') ? 'token-variable' : 'muted'}>{name}</span>
      <input
        class="mono"
        placeholder={hint}
        autocomplete="off"
        spellcheck={false}
        value={value}
        onInput={({ currentTarget }) => set(currentTarget.value)}
      />
    </label>
  );
  return (
    <form class="question-form" onSubmit={submit}>
      {asking.vars.map((name) =>
        field(`?${name}`, written(Object.hasOwn(answer, name) ? answer[name] : ''), 'any value', (text) =>
          setAnswer({ ...answer, [name]: text }),
        ),
      )}
      {field('Instant', time, 'the latest', setTime)}
      <p>
        <span class="muted">
          Write a value as <code>:hall</code>, <code>hall</code> or <code>21.5</code>.
        </span>
        <Button kind="primary" type="submit">
          Ask
        </Button>
      </p>
    </form>
  );
}
