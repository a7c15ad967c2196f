// What each vehicle has been charged, and the balances that are right for it.

const OLDEST_BALANCE_SECONDS = 60;

/** Charges are at least 30 seconds apart, so a balance may lack only the last two. */
const [TOTAL, LAST_TIME, LAST_AMOUNT, PRIOR_TIME, PRIOR_AMOUNT] = Array(5).keys();
const FIELDS = 5;

export class Accounts {
  #accounts = new Float64Array(0);
  /** By vehicle, the `{ time, amount }` of the few charges that hung on a Lav that may be rounded either way. */
  #doubtful = new Map();

  charge(vid, time, amount, isDoubtful) {
    const at = this.#offsetOf(vid);
    const accounts = this.#accounts;
    accounts[at + TOTAL] += amount;
    accounts[at + PRIOR_TIME] = accounts[at + LAST_TIME];
    accounts[at + PRIOR_AMOUNT] = accounts[at + LAST_AMOUNT];
    accounts[at + LAST_TIME] = time;
    accounts[at + LAST_AMOUNT] = amount;
    if (isDoubtful) this.#doubtful.set(vid, [...(this.#doubtful.get(vid) ?? []), { time, amount }]);
  }

  /** Every sum that the vehicle has owed at some time in the last minute, from the oldest. */
  balances(vid, now) {
    const at = this.#offsetOf(vid);
    const [total, lastTime, lastAmount, priorTime, priorAmount] = this.#accounts.subarray(at, at + FIELDS);
    const sumsAt = (moment) => {
      let sums = [total - (lastTime > moment ? lastAmount : 0) - (priorTime > moment ? priorAmount : 0)];
      for (const { time, amount } of this.#doubtful.get(vid) ?? []) {
        if (time <= moment) sums = sums.flatMap((sum) => [sum, sum - amount]);
      }
      return sums;
    };
    const oldest = now - OLDEST_BALANCE_SECONDS;
    return [...new Set([oldest, Math.max(oldest, priorTime), now].flatMap(sumsAt))];
  }

  #offsetOf(vid) {
    const at = vid * FIELDS;
    if (at >= this.#accounts.length) {
      const larger = new Float64Array(2 * (at + FIELDS));
      larger.set(this.#accounts);
      this.#accounts = larger;
    }
    return at;
  }
}
