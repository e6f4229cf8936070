// Runs commands in order, and between them brings the views up to date, one request at a time.

import { call, Disconnected, Refusal } from "./api.js";
import { byId, find, isShown } from "./dom.js";

/** @import { Answers, Printed, State } from "./api.js" */

/** The present stop. It is set before any listener or view is called. @type {State} */
export let state;

/** Counts the commands, so that a view knows when it is out of date. */
let generation = 0;
let pendingCommands = 0;
let commandQueue = Promise.resolve();
let isUpdating = false;

/** @type {{ priority: number, update: () => Promise<boolean> }[]} */
const views = [];

export const listeners = {
  /** @type {(() => void)[]} */ stop: [],
  /** @type {((line: string, printed: Printed) => void)[]} */ printed: [],
  /** @type {((line: string) => void)[]} */ begin: [],
};

/** Lower ones are brought up to date first. */
export const Priority = { QUICK: 0, SEARCH: 1, BACKGROUND: 2 };

class Outdated extends Error {}

/** A game for the VGA never gives it a command, and its views then make room for the CPU's. */
export const usesVoodoo = () => state.commands > 0 || !state.hasCpu;

export const isRunning = () => pendingCommands > 0;

/**
 * For views. It throws if a command has made the answer stale, and the view is then tried again.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} [args]
 */
export async function ask(name, args) {
  const asked = generation;
  if (isRunning()) throw new Outdated();
  const answer = await call(name, args);
  if (answer === null || asked !== generation) throw new Outdated();
  return answer;
}

/**
 * @param {number} priority
 * @param {() => Promise<boolean>} update does one piece of work, or returns false if there is none
 */
export function addView(priority, update) {
  views.push({ priority, update });
  views.sort((a, b) => a.priority - b.priority);
}

/**
 * A view that is drawn once for each stop and each choice, and only while it can be seen.
 * @param {HTMLElement} part
 * @param {number} priority
 * @param {() => Promise<void>} draw
 * @param {() => unknown} [choice]
 * @param {HTMLElement} [other] a second part that it draws on
 */
export function addPanel(part, priority, draw, choice = () => "", other = part) {
  let drawn = "";
  listeners.begin.push(() => part.classList.add("stale"));
  addView(priority, async () => {
    const wanted = JSON.stringify([generation, choice()]);
    if (wanted === drawn || ![part, other].some(isShown)) return false;
    part.classList.add("stale");
    try {
      await draw();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      part.replaceChildren(error.message);
    }
    part.classList.remove("stale");
    drawn = wanted;
    return true;
  });
}

/** @param {string} why */
function end(why) {
  byId("over-why").textContent ||= `${why} You can close this page.`;
  find("over", HTMLDialogElement).showModal();
}

/** @param {unknown} error */
function fail(error) {
  if (error instanceof Disconnected) end(error.message);
  else if (!(error instanceof Outdated)) throw error;
}

const isOver = () => find("over", HTMLDialogElement).open;

async function updateOneView() {
  for (const view of views) if (await view.update()) return true;
  return false;
}

/** Call it whenever a view may have new work. */
export async function updateViews() {
  if (isUpdating || !state) return;
  isUpdating = true;
  document.body.ariaBusy = "true";
  try {
    for (let more = true; more && !isRunning() && !isOver();)
      more = await updateOneView().catch((error) => (fail(error), true));
  } finally {
    isUpdating = false;
    document.body.ariaBusy = String(isRunning());
  }
}

/** @param {State} stop */
function arrive(stop) {
  state = stop;
  for (const listener of listeners.stop) listener();
}

async function loadState() {
  let loaded = null;
  while (!loaded) loaded = await call("state");
  arrive(loaded);
}

/** @param {string} line */
async function carryOut(line) {
  for (const listener of listeners.begin) listener(line);
  const printed = await call("run", { line }).catch((error) => {
    if (error instanceof Refusal) return { lines: [], error: error.message, over: false };
    throw error;
  });
  if (!printed) return;
  for (const listener of listeners.printed) listener(line, printed);
  if (printed.over) end("The machine has left the debugger.");
  else await loadState();
}

/** Carries out a line of the prompt, after those given before it. @param {string} line */
export function run(line) {
  generation++;
  pendingCommands++;
  document.body.ariaBusy = "true";
  commandQueue = commandQueue
    .then(() => carryOut(line))
    .catch((error) => (error instanceof Disconnected ? end(error.message) : reportError(error)))
    .finally(() => {
      pendingCommands--;
      updateViews();
    });
  return commandQueue;
}

export function interrupt() {
  if (isRunning()) call("stop").catch(fail);
}

/** The emulator's window, or another page, may have changed the machine meanwhile. */
async function refresh() {
  if (!state || isRunning() || isOver()) return;
  const loaded = await call("state");
  if (!loaded || isRunning() || JSON.stringify(loaded) === JSON.stringify(state)) return;
  generation++;
  arrive(loaded);
  updateViews();
}

export async function start() {
  addEventListener("focus", () => refresh().catch(fail));
  // A run that outlived the page would keep the next page waiting.
  addEventListener("pagehide", () => isRunning() && navigator.sendBeacon("api/stop", "{}"));
  await loadState().catch(fail);
  updateViews();
}
