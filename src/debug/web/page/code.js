// Instructions with their clocks, and the registers, calls, stack, memory and breakpoints.

import { byId, element, find, grouped, hex, onSubmit, refill } from "./dom.js";
import { meaningOf, tinted } from "./reasons.js";
import { addPanel, ask, listeners, Priority, run, state, updateViews } from "./session.js";

/** @import { Code, Insn, Memory, PastInsn } from "./api.js" */

const FLAGS = { CF: 0, PF: 2, AF: 4, ZF: 6, SF: 7, TF: 8, IF: 9, DF: 10, OF: 11, VM: 17 };
const STACK_ENTRIES = 8;
const ROW_BYTES = 8;

const listing = byId("listing");
const address = find("address", HTMLInputElement);

/** @type {Record<string, number>} */
let lastRegisters = {};
let peeked = "";

/** @param {Insn} insn */
function breakpointToggle({ linear, address: place }) {
  const set = state.breakpoints.find(({ code }) => code === linear);
  return element("button", {
    className: "dot",
    ariaLabel: `Breakpoint at ${place}`,
    ariaPressed: String(Boolean(set)),
    title: set ? "Delete the breakpoint" : "Set a breakpoint",
    onclick: () => run(set ? `delete ${set.number}` : `break 0x${hex(linear, 1)}`),
  });
}

/** @param {PastInsn} insn */
function clocksOf({ clock, reasons }) {
  const chips = Object.entries(reasons).map(([reason, clocks]) =>
    tinted(
      element(
        "span",
        { className: "chip", title: meaningOf(reason) },
        reason === "executing" ? `${clocks}` : `${reason} ${clocks}`,
      ),
      reason,
    ),
  );
  return element(
    "button",
    {
      className: "clocks",
      title: `Go back to its start, clock ${grouped(clock)}`,
      onclick: () => run(`goto ${clock}`),
    },
    ...chips,
  );
}

/** @param {Code} code */
function drawListing({ past, coming }) {
  let routine = "";
  const rows = [...past, ...coming].flatMap((insn, index) => {
    const when = index < past.length ? "past" : index === past.length ? "next" : "";
    const row = element(
      "div",
      `insn ${when}`,
      breakpointToggle(insn),
      element("span", "address", insn.address),
      element("span", { className: "text", title: insn.where }, insn.text),
      index < past.length ? clocksOf(past[index]) : element("span", "note", when),
    );
    const name = insn.where.split(/[+ ]/)[0];
    const heading = name && name !== routine ? [element("div", "routine", insn.where)] : [];
    routine = name;
    return [...heading, row];
  });
  refill(listing, rows);
  const next = listing.querySelector(".next");
  if (next instanceof HTMLElement) listing.scrollTop = next.offsetTop - listing.clientHeight * 0.6;
}

/** @param {Record<string, number>} registers */
function drawRegisters(registers) {
  const cells = Object.entries(registers).map(([name, value]) => {
    const changed = name in lastRegisters && lastRegisters[name] !== value;
    return element(
      "span",
      changed ? "register changed" : "register",
      element("b", "", name),
      hex(value, name.length > 2 ? 8 : 4),
    );
  });
  const flags = Object.entries(FLAGS).map(([name, bit]) =>
    element("span", (registers.eflags >> bit) & 1 ? "set" : "", name),
  );
  byId("registers").replaceChildren(...cells, element("div", "flags", ...flags));
  lastRegisters = registers;
}

/** @param {number | null} byte */
const byteText = (byte) => (byte === null ? "--" : hex(byte, 2));

/** @param {number} at @param {...(Node | string)} values */
const memoryRow = (at, ...values) =>
  element("div", "row", element("span", "address", hex(at >>> 0, 8)), ...values);

/** @param {Memory} stack @param {number} size of an entry */
function drawStack({ address: top, bytes }, size) {
  const rows = Array.from({ length: STACK_ENTRIES }, (_, entry) =>
    memoryRow(
      top + entry * size,
      bytes
        .slice(entry * size, (entry + 1) * size)
        .reverse()
        .map(byteText)
        .join(""),
    ),
  );
  byId("stack").replaceChildren(...rows);
}

async function drawCode() {
  if (!state.hasCpu)
    return listing.replaceChildren(
      element("p", "empty", "A trace plays on the Voodoo alone, so there is no code."),
    );
  const code = await ask("code");
  drawListing(code);
  drawRegisters(code.registers);
  drawStack(code.stack, code.code32 ? 4 : 2);
}

async function drawCalls() {
  const frames = state.hasCpu ? await ask("backtrace") : [];
  byId("calls").replaceChildren(
    ...frames.map(({ address: place, where, text, inferred }) =>
      element(
        "div",
        { className: "row", title: inferred ? "Inferred from the stack" : text },
        element("span", "address", place),
        `${where || text}${inferred ? " ?" : ""}`,
      ),
    ),
  );
}

async function drawMemory() {
  if (!peeked) return byId("memory").replaceChildren();
  const { address: start, bytes } = await ask("memory", { address: peeked });
  const rows = Array.from({ length: bytes.length / ROW_BYTES }, (_, index) => {
    const row = bytes.slice(index * ROW_BYTES, (index + 1) * ROW_BYTES);
    const text = row.map((byte) =>
      byte && byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : ".",
    );
    return memoryRow(
      start + index * ROW_BYTES,
      row.map(byteText).join(" "),
      element("span", "address", text.join("")),
    );
  });
  byId("memory").replaceChildren(...rows);
}

function drawBreakpoints() {
  const rows = state.breakpoints.map(({ number, text }) =>
    element(
      "div",
      "row",
      element("span", "address", String(number)),
      text,
      element("button", { className: "link", onclick: () => run(`delete ${number}`) }, "delete"),
    ),
  );
  refill(byId("breakpoints"), rows);
}

onSubmit("break", () => {
  const what = find("break-what", HTMLInputElement);
  run(`break ${what.value}`);
  what.value = "";
});
onSubmit("peek", () => {
  peeked = address.value.trim();
  updateViews();
});
listeners.stop.push(drawBreakpoints, () => byId("cpu").classList.toggle("absent", !state.hasCpu));
addPanel(listing, Priority.QUICK, drawCode);
addPanel(byId("memory"), Priority.QUICK, drawMemory, () => peeked);
addPanel(byId("calls"), Priority.BACKGROUND, drawCalls);
