// The steps, each with a button and a key in both directions, and the line that says where we are.

import { call } from "./api.js";
import { byId, counted, duration, element, find, grouped, onSubmit } from "./dom.js";
import { openPanel, openTab } from "./layout.js";
import {
  addPanel,
  ask,
  interrupt,
  listeners,
  Priority,
  run,
  state,
  usesVoodoo,
} from "./session.js";

const PROGRESS_MS = 200;

const filter = find("filter", HTMLInputElement);
const clock = find("clock", HTMLInputElement);
const stop = byId("stop");

/** @type {{ unit: string, label: string, key: string, help: string, needs?: "hasInsns" | "exact" }[]} */
const STEPS = [
  { unit: "", label: "Run", key: "r", help: "to a breakpoint" },
  { unit: "clock", label: "Clock", key: "c", help: "by one clock" },
  { unit: "insn", label: "Insn", key: "i", help: "by one instruction", needs: "hasInsns" },
  { unit: "call", label: "Over", key: "o", help: "over a call", needs: "hasInsns" },
  { unit: "return", label: "Out", key: "u", help: "out of this routine", needs: "hasInsns" },
  { unit: "pixel", label: "Pixel", key: "p", help: "by one pixel", needs: "exact" },
  { unit: "command", label: "Command", key: "m", help: "by one Voodoo command" },
  { unit: "triangle", label: "Triangle", key: "t", help: "by one triangle" },
  { unit: "frame", label: "Frame", key: "f", help: "by one frame" },
  { unit: "stall", label: "Stall", key: "s", help: "to a stall that fits the filter" },
];

/** @param {string} unit @param {boolean} backwards */
function step(unit, backwards) {
  if (!unit) return run(backwards ? "reverse-continue" : "continue");
  if (unit === "stall") openPanel("why");
  return run(
    `${backwards ? "back" : "step"} ${unit} ${unit === "stall" ? filter.value : ""}`.trim(),
  );
}

/** The buttons for each key: forwards, then backwards. @type {Map<string, HTMLButtonElement[]>} */
export const stepButtons = new Map();

for (const { unit, label, key, help, needs } of STEPS) {
  const letter = key.toUpperCase();
  const back = element(
    "button",
    { title: `Back ${help} (Shift+${letter})`, onclick: () => step(unit, true) },
    "◂",
  );
  const forward = element(
    "button",
    { title: `Forwards ${help} (${letter})`, onclick: () => step(unit, false) },
    label,
    element("kbd", "", letter),
  );
  back.ariaLabel = `Back ${help}`;
  forward.ariaLabel = `Forwards ${help}`;
  byId("steps").append(element("div", unit ? "step" : "step primary", back, forward));
  stepButtons.set(key, [forward, back]);
  listeners.stop.push(() => (back.disabled = forward.disabled = Boolean(needs && !state[needs])));
}

let progressTimer = 0;
let failure = "";

/** @param {string} line */
function followProgress(line) {
  const from = state.clock;
  failure = "";
  clearInterval(progressTimer);
  const timer = (progressTimer = setInterval(async () => {
    const progress = await call("progress").catch(() => clearInterval(timer));
    if (!progress || timer !== progressTimer) return;
    const moved = Math.abs((progress.clock === from ? progress.searched : progress.clock) - from);
    stop.className = "running";
    stop.textContent = `${line}: ${duration(moved)} ${progress.clock > from ? "on" : "back"}`;
    byId("interrupt").hidden = false;
  }, PROGRESS_MS));
}

function showStop() {
  clock.value = grouped(state.clock);
  stop.className = failure ? "failed" : "";
  stop.textContent = stop.title = failure || state.stop;
  document.title = `${state.title} – z486xl`;
  const counts = state.commands
    ? [counted(state.triangles, "triangle"), counted(state.swaps, "swap")]
    : [];
  byId("counts").textContent = [duration(state.clock), ...counts].join(" · ");
}

listeners.begin.push(followProgress);
listeners.stop.push(showStop);
listeners.printed.push((_, printed) => {
  clearInterval(progressTimer);
  progressTimer = 0;
  byId("interrupt").hidden = true;
  failure = printed.error;
});

const filters = byId("filters");
addPanel(filter, Priority.BACKGROUND, async () => {
  if (filters.childElementCount) return;
  const { words } = await ask("complete", { line: "step stall " });
  const units = new Set([...STEPS.map(({ unit }) => unit), "swap"]);
  filters.append(
    ...[...new Set(words)].filter((word) => !units.has(word)).map((word) => new Option(word)),
  );
});

filter.addEventListener("keydown", (event) => {
  if (event.key === "Enter") step("stall", event.shiftKey);
});
clock.onfocus = () => clock.select();
onSubmit("goto", () => {
  run(`goto ${clock.value.replaceAll(",", "")}`);
  clock.blur();
});
byId("interrupt").onclick = interrupt;
byId("detach").onclick = () => run("detach");
byId("welcome-frame").onclick = () => step("frame", false);
byId("welcome-stall").onclick = async () => {
  if (!state.exact) await run("timing exact");
  filter.value ||= usesVoodoo() ? "walker no_credit 20clk" : "cpu 20clk";
  openTab("pipeline");
  step("stall", false);
};
