// Asks for a token, and keeps it once the server has taken it.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { begin } from '../answers/run.js';
import { Button } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { Empty } from '../ui/states.js';
import { request } from './http.js';
import { connection, refresh } from './server.js';
import { token } from './token.js';

function TokenDialog({ onClose }: { readonly onClose: () => void }): JSX.Element {
  const [typed, setTyped] = useState('');
  async function signIn(): Promise<void> {
    if (/[^!-~]/.test(typed)) throw new Error('a token has no spaces, and only ASCII characters');
    await request('.', { token: typed });
    token.value = typed;
    await refresh();
  }
  return (
    <Dialog title="Sign in" action="Sign in" onAction={signIn} onClose={onClose}>
      <label>
        Token
        <input
          required
          type="password"
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value.trim())}
        />
      </label>
      <p class="muted">
        The read token shows queries and answers. The admin token also saves queries and changes the ontology. This tab
        keeps it until it is closed.
      </p>
    </Dialog>
  );
}

export function Locked(): JSX.Element {
  const [isAsking, setAsking] = useState(true);
  return (
    <Empty icon="info" title="This server needs a token">
      <Button onClick={() => setAsking(true)}>Enter a token</Button>
      {isAsking && <TokenDialog onClose={() => setAsking(false)} />}
    </Empty>
  );
}

export function signOut(): void {
  begin(undefined);
  token.value = undefined;
  connection.value = 'locked';
}
