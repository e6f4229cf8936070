// The commands and the heat of the frame under way. They come in parts of a fixed length, which are
// kept, so that a step asks only for the part that it has added to.

import { HistoryCache } from "./cache.js";
import { ask, state } from "./session.js";

/** @import { CommandEvent, HeatCell, Part } from "./api.js" */
/** @typedef {{ clock: number, number: number, name: string, end?: number }} Command */

const PART_CLOCKS = 2 ** 18;
/** A frame is followed this far each way, which is about a fifth of a second. */
const MOST_PARTS = 80;
const SWAP = "swapbufferCMD";

/** @type {HistoryCache<Part<CommandEvent>>} */
const commandParts = new HistoryCache(4 * MOST_PARTS);
/** @type {HistoryCache<Part<HeatCell>>} */
const heatParts = new HistoryCache(2 * MOST_PARTS);

/** @param {number} clock */
const partOf = (clock) => Math.floor(clock / PART_CLOCKS);

/** Gives each command the clock at which its drawing ended. @param {CommandEvent[]} events */
function pairUp(events) {
  /** @type {Command[]} */
  const commands = [];
  for (const { clock, number, name } of events) {
    const last = commands.at(-1);
    // As at the prompt, a command starts once the clock that accepted it is over.
    if (number && name) commands.push({ clock: clock + 1, number, name });
    else if (last && last.name !== SWAP) last.end ??= clock;
  }
  return commands;
}

/**
 * The known commands of the frame that the latest command belongs to, and a part that is needed.
 * @returns {{ commands: Command[], missing?: number }}
 */
export function frameCommands() {
  /** @type {number | undefined} */
  let missing;
  /** @param {number} index */
  const load = (index) => {
    const part = commandParts.get(index);
    const [from, until] = [
      Math.max(index * PART_CLOCKS, state.start),
      Math.min((index + 1) * PART_CLOCKS, commandParts.horizon),
    ];
    if ((part?.reached ?? from) < until) missing ??= index;
    return part?.items;
  };
  /** @param {CommandEvent} event */
  const endsEarlierFrame = ({ name, number = 0 }) => name === SWAP && number < state.commands;
  /** @param {CommandEvent} event */
  const endsThisFrame = ({ name, number = 0 }) => name === SWAP && number >= state.commands;

  const present = partOf(state.clock);
  let events = load(present) ?? [];
  const first = Math.max(partOf(state.start), present - MOST_PARTS);
  for (
    let index = present - 1, items;
    index >= first && !events.some(endsEarlierFrame) && (items = load(index));
    index--
  )
    events = items.concat(events);
  for (
    let index = present + 1, items;
    index < present + MOST_PARTS && !events.some(endsThisFrame) && (items = load(index));
    index++
  )
    events = events.concat(items);

  const last = events.findIndex(endsThisFrame);
  return {
    commands: pairUp(
      events.slice(events.findLastIndex(endsEarlierFrame) + 1, last < 0 ? undefined : last + 1),
    ),
    missing,
  };
}

/** @param {number} index */
export async function loadCommands(index) {
  const part = await ask("commands", { from: index * PART_CLOCKS, clocks: PART_CLOCKS });
  if (part.ended) commandParts.end = part.reached;
  commandParts.set(index, part);
}

/**
 * The known heat from a clock to the present, and the loading of what is missing next.
 * @param {number} since
 */
export function frameHeat(since) {
  /** @type {HeatCell[][]} */
  const parts = [];
  /** @type {(() => Promise<void>) | undefined} */
  let loadMore;
  for (let index = partOf(since); index * PART_CLOCKS < state.clock; index++) {
    const from = Math.max(index * PART_CLOCKS, since);
    const clocks = Math.min((index + 1) * PART_CLOCKS, state.clock) - from;
    const key = `${from} ${clocks}`;
    const part = heatParts.get(key);
    if (part) parts.push(part.items);
    else if (clocks > 0)
      loadMore ??= async () => heatParts.set(key, await ask("heat", { from, clocks }));
  }
  return { cells: parts.flat(), loadMore };
}
