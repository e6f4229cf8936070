import { listeners, state } from "./session.js";

/**
 * What the server has said of other clocks. It drops what was used least lately, and everything
 * when the history changes.
 * @template Value
 */
export class HistoryCache {
  /** @type {Map<string | number, Value>} */
  #entries = new Map();
  #history = -1;
  #room;

  /** The clock at which a trace was seen to end. */
  end = Infinity;

  /** @param {number} room */
  constructor(room) {
    this.#room = room;
    listeners.stop.unshift(() => {
      if (state.history === this.#history) return;
      this.#history = state.history;
      this.#entries.clear();
      this.end = Infinity;
    });
  }

  /** The last clock that can be asked for. */
  get horizon() {
    return Math.min(state.horizon, this.end);
  }

  /** @param {string | number} key */
  get(key) {
    const value = this.#entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  /** @param {string | number} key @param {Value} value */
  set(key, value) {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    const [oldest] = this.#entries.keys();
    if (this.#entries.size > this.#room) this.#entries.delete(oldest);
  }
}
