// The frame's commands with their costs, and the slider over them.

import { byId, element, find, grouped, isShown } from "./dom.js";
import { frameCommands, loadCommands } from "./parts.js";
import { addView, isRunning, listeners, Priority, run, state, usesVoodoo } from "./session.js";

/** @import { Command } from "./parts.js" */

const ROW_PIXELS = 20;

const list = byId("draw-list");
const rows = byId("draw-rows");
const slider = find("scrub", HTMLInputElement);

/** @type {Command[]} */
let commands = [];
let isComplete = false;
let isCurrent = false;
let isDragging = false;

/** The clock of the frame's first command, once it is known. */
export const frameStart = () => (isCurrent && isComplete ? commands[0]?.clock : undefined);

/** @param {Command} command */
const costOf = ({ clock, end = 0 }) => Math.max(end - clock, 0);

/** Goes to where the command is drawn. @param {Command} command */
const goTo = ({ clock, end = 0 }) => run(`goto ${Math.max(end, clock)}`);

/** A frame has thousands of commands, so only the rows in view exist. */
function drawRows() {
  const most = commands.reduce((cost, command) => Math.max(cost, costOf(command)), 1);
  const first = Math.floor(list.scrollTop / ROW_PIXELS);
  const shown = commands.slice(first, first + Math.ceil(list.clientHeight / ROW_PIXELS) + 1);
  rows.style.height = `${commands.length * ROW_PIXELS}px`;
  rows.style.paddingTop = `${first * ROW_PIXELS}px`;
  rows.replaceChildren(
    ...shown.map((command) => {
      const when =
        command.number === state.commands
          ? "present"
          : command.number > state.commands
            ? "future"
            : "";
      const cost = costOf(command);
      const row = element(
        "button",
        {
          className: `draw ${when}`,
          tabIndex: -1,
          title: `Command ${command.number}, from clock ${grouped(command.clock)}`,
          onclick: () => goTo(command),
        },
        element("span", "", command.name),
        element("span", "cost", cost ? `${grouped(cost)} clk` : ""),
      );
      row.style.setProperty("--share", `${100 * Math.sqrt(cost / most)}%`);
      return row;
    }),
  );
}

function draw() {
  const present = commands.findIndex(({ number }) => number === state.commands);
  byId("draw-count").textContent = !isComplete
    ? `${grouped(commands.length)} so far…`
    : commands.length
      ? grouped(commands.length)
      : "none in this history yet";
  slider.max = String(Math.max(commands.length - 1, 0));
  slider.disabled = !commands.length;
  if (!isDragging) slider.value = String(present);
  rows.style.height = `${commands.length * ROW_PIXELS}px`;
  const top = present * ROW_PIXELS;
  if (top < list.scrollTop || top + ROW_PIXELS > list.scrollTop + list.clientHeight)
    list.scrollTop = top - list.clientHeight / 2;
  drawRows();
}

/** While a move is under way, only the slider's latest position is kept. */
async function followSlider() {
  if (isDragging || isRunning()) return;
  isDragging = true;
  for (let reached = NaN; reached !== slider.valueAsNumber && commands[slider.valueAsNumber];) {
    reached = slider.valueAsNumber;
    await goTo(commands[reached]);
  }
  isDragging = false;
}

slider.oninput = followSlider;
list.onscroll = drawRows;
listeners.stop.push(() => {
  isCurrent = false;
  byId("draws").hidden = !usesVoodoo();
});
addView(Priority.BACKGROUND, async () => {
  if (!isShown(list) || (isCurrent && isComplete)) return false;
  const frame = frameCommands();
  commands = frame.commands;
  isComplete = frame.missing === undefined;
  isCurrent = true;
  draw();
  if (frame.missing !== undefined) await loadCommands(frame.missing);
  return true;
});
