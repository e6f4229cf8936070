// The calls of api.h, and the types of their answers.

/**
 * @typedef {{ number: number, text: string, code: number | null }} Breakpoint
 * @typedef {object} State
 * @property {string} title
 * @property {number} clock
 * @property {string} stop why the debugger stopped
 * @property {number} start of the history
 * @property {number} horizon the last clock that the server can describe
 * @property {number} history changes when what was known of other clocks may no longer hold
 * @property {boolean} hasCpu
 * @property {boolean} hasInsns
 * @property {boolean} exact
 * @property {string} picture the one that suits this stop
 * @property {number} commands
 * @property {number} triangles
 * @property {number} swaps
 * @property {Breakpoint[]} breakpoints
 * @property {string[]} views
 */

/**
 * @typedef {{ lines: string[], error: string, over: boolean }} Printed
 * @typedef {{ label: string, text: string }} Paragraph
 * @typedef {{ name: string, state: string, stalled: boolean, level: number, room: number,
 *     holds: string }} Stage
 * @typedef {[state: "empty" | "working" | "missed" | "ready", text: string]} Slot
 * @typedef {{ view: string, name: string, slots: Slot[] }} SlotGroup
 * @typedef {{ name: string, reads: number, writes: number, active: boolean }} Port
 * @typedef {{ stages: Stage[], cpuStages: Stage[], ports: Port[] }} Pipeline
 */

/**
 * A lane has three cells for each bucket: clocks at work, clocks stalled, and the main reason.
 * @typedef {{ reasons: string[], cells: number[] }} Lane
 * @typedef {[clock: number, label: string]} Mark
 * @typedef {{ reached: number, ended: boolean, lanes: Record<string, Lane>, swaps: number[],
 *     triangles: Mark[], insns: Mark[] }} Buckets
 */

/**
 * @template Item
 * @typedef {{ reached: number, ended: boolean, items: Item[] }} Part
 */

/**
 * @typedef {{ clock: number, number?: number, name?: string }} CommandEvent
 * @typedef {[x: number, y: number, side: number, amounts: Record<string, number>]} HeatCell
 * @typedef {{ name: string, isCommand: boolean, clock: number, access: number, result: string,
 *     before: number, after: number, groups: Record<string, string[]> }} Fragment
 * @typedef {{ linear: number, address: string, text: string, where: string }} Insn
 * @typedef {Insn & { clock: number, reasons: Record<string, number> }} PastInsn
 * @typedef {{ address: number, bytes: (number | null)[] }} Memory
 * @typedef {{ past: PastInsn[], coming: Insn[], registers: Record<string, number>,
 *     code32: boolean, stack: Memory }} Code
 */

/**
 * @typedef {object} Answers
 * @property {Printed} run
 * @property {Printed} show
 * @property {object} stop
 * @property {{ clock: number, searched: number }} progress
 * @property {State} state
 * @property {{ begun: string, words: string[] }} complete
 * @property {Pipeline} pipeline
 * @property {SlotGroup[]} slots
 * @property {Paragraph[]} why
 * @property {Buckets} timeline
 * @property {ArrayBuffer} picture
 * @property {Part<CommandEvent>} commands
 * @property {Part<HeatCell>} heat
 * @property {{ fragments: Fragment[], count: number, since: number }} pixel
 * @property {{ clock: number | null }} sender
 * @property {Code} code
 * @property {(Insn & { inferred: boolean })[]} backtrace
 * @property {Memory} memory
 */

/** The server did not accept the arguments, and the message says why. */
export class Refusal extends Error {}

/** The server cannot be reached, or no longer has a debugger. */
export class Disconnected extends Error {}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [args]
 * @returns {Promise<Answers[Name] | null>} null for a view that gave way to a command
 */
export async function call(name, args = {}) {
  const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(args) }).catch(
    () => {
      throw new Disconnected("z486xl is no longer running.");
    },
  );
  if (response.status === 400 || response.status === 413) throw new Refusal(await response.text());
  if (!response.ok) throw new Disconnected(await response.text());
  const isJson = response.headers.get("Content-Type") === "application/json";
  return isJson ? response.json() : /** @type {Answers[Name]} */ (await response.arrayBuffer());
}
