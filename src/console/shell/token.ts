// The token with which the console uses a server that has tokens. It lasts as long as the tab.

import { signal } from '@preact/signals';

const KEY = `ontide:${location.pathname}:token`;

export const token = signal<string | undefined>(undefined);

try {
  token.value = sessionStorage.getItem(KEY) ?? undefined;
  token.subscribe((value) =>
    value === undefined ? sessionStorage.removeItem(KEY) : sessionStorage.setItem(KEY, value),
  );
} catch {
  // Storage is turned off, and the token lasts as long as the page.
}
