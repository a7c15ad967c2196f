// What each vehicle has been charged, and the balances that are right for it.

const OLDEST_BALANCE_SECONDS = 60;

export class Accounts {
  /** By vehicle, `{ settled, recent }`: the sums that its older charges may come to, and its newer charges. */
  #accounts = new Map();

  /** `amounts` has two members if the toll hung on a Lav that may be rounded either way. */
  charge(vid, time, amounts) {
    let account = this.#accounts.get(vid);
    if (account === undefined) this.#accounts.set(vid, (account = { settled: [0], recent: [] }));
    settle(account, time);
    account.recent.push({ time, amounts });
  }

  /** Every sum that the vehicle has owed at some time in the last minute. */
  balances(vid, time) {
    const account = this.#accounts.get(vid);
    if (account === undefined) return [0];
    settle(account, time);
    const sums = [account.settled];
    for (const { amounts } of account.recent) sums.push(plus(sums.at(-1), amounts));
    return sums.flat();
  }
}

function settle(account, time) {
  while (account.recent.length > 0 && account.recent[0].time <= time - OLDEST_BALANCE_SECONDS) {
    account.settled = plus(account.settled, account.recent.shift().amounts);
  }
}

function plus(sums, amounts) {
  if (sums.length === 1 && amounts.length === 1) return [sums[0] + amounts[0]];
  return [...new Set(sums.flatMap((sum) => amounts.map((amount) => sum + amount)))];
}
