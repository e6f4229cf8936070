// Fills the diagram with what each stage holds at this clock.

import { boxes, drawWires, isStalled, viewsOf } from "./diagram.js";
import { byId, contextOf, element, grouped } from "./dom.js";
import { inspect } from "./inspector.js";
import { openTab } from "./layout.js";
import { loadPicture } from "./picture.js";
import { meaningOf, tinted } from "./reasons.js";
import { addPanel, ask, Priority, run, state } from "./session.js";
import { slotGrid } from "./slots.js";
import { explain } from "./why.js";

/** @import { Port, SlotGroup, Stage } from "./api.js" */

const diagram = byId("diagram");
const preview = element("canvas", "");
const fastNote = element(
  "div",
  "fast-note",
  element("p", "", "Fast timing draws each command at once, so it has no more stages."),
  element(
    "button",
    { className: "primary", onclick: () => run("timing exact") },
    "Switch to exact timing",
  ),
);

/**
 * @param {string} name
 * @param {string} kind
 * @param {string} level
 * @param {...(Node | string)} body
 */
function fill(name, kind, level, ...body) {
  const box = boxes.get(name);
  if (!box) return undefined;
  box.hidden = false;
  box.className = `box ${kind}`;
  box.replaceChildren(
    element("span", "head", element("b", "", name), element("span", "level", level)),
    ...body,
  );
  return box;
}

/** @param {Stage} stage */
function fillStage({ name, state: doing, stalled, level, room, holds }) {
  const gauge = element("span", "gauge");
  gauge.style.width = `${room ? Math.min(100, (100 * level) / room) : 0}%`;
  const isIdle = doing === "idle" || doing === "halted";
  const box = fill(
    name,
    stalled ? "stalled" : isIdle ? "idle" : "",
    room ? `${level}/${room}` : "",
    element("span", "state", doing),
    element("span", "holds", holds),
    gauge,
  );
  if (box) tinted(box, doing).title = [meaningOf(doing), holds].filter(Boolean).join("\n");
}

/** The CPU's own stages are small boxes within two of the diagram's. @param {Stage} stage */
function part({ name, state: doing, stalled, holds }) {
  const title = [`${name}: ${doing}`, meaningOf(doing), holds].filter(Boolean).join("\n");
  const className = `part ${stalled ? "stalled" : doing === "idle" ? "idle" : ""}`;
  const head = element("span", "head", element("b", "", name), element("span", "state", doing));
  const withoutAddress = holds.replace(/^\w+:\w+ /, "");
  return tinted(
    element("span", { className, title }, head, element("span", "holds", withoutAddress)),
    doing,
  );
}

/** @param {Stage[]} stages */
function fillCpu(stages) {
  /** @param {Stage} stage */
  const isMemory = ({ name }) => name === "data_port" || name === "store_queue";
  const core = stages.filter((stage) => !isMemory(stage));
  boxes.get("cpu")?.append(element("span", "parts", ...core.map(part)));
  fill("caches", "plain", "", element("span", "parts", ...stages.filter(isMemory).map(part)));
}

/** The caches' lines are too many for the diagram. @param {SlotGroup[]} groups */
function fillSlots(groups) {
  const combiners = element("span", "strip");
  for (const group of groups) {
    const { view, name } = group;
    if (view === "rob" || view === "replay") fill(view, "plain", "oldest first", slotGrid(group));
    if (view === "fills")
      boxes.get(`${name}_cache`)?.append(element("span", "strip", slotGrid(group)));
    if (view === "combiners") combiners.append(slotGrid(group));
  }
  boxes.get("retire")?.append(combiners);
}

/** @param {Port[]} ports */
function fillDdr(ports) {
  const parts = ports.map(({ name, reads, writes, active }) =>
    element(
      "span",
      active ? "port active" : "port",
      element("b", "", name),
      `${grouped(reads)} reads · ${grouped(writes)} writes`,
    ),
  );
  fill("ddr", "plain", "", ...parts);
}

async function drawStages() {
  const [{ stages, cpuStages, ports }, groups] = [await ask("pipeline"), await ask("slots")];
  const shown = new Set(stages.map(({ name }) => name));
  stages.forEach(fillStage);
  if (state.exact) {
    fillSlots(groups);
    fillDdr(ports);
    shown.add("rob").add("replay").add("ddr");
  }
  if (state.exact && state.hasCpu) {
    fillCpu(cpuStages);
    shown.add("caches");
  }
  for (const [name, box] of boxes) box.hidden = !shown.has(name);
  diagram.classList.toggle("trace", !state.hasCpu);
  fastNote.hidden = state.exact;
  drawWires();
}

async function drawPreview() {
  const picture = await loadPicture(state.picture);
  Object.assign(preview, { width: picture.width, height: picture.height });
  contextOf(preview).putImageData(picture, 0, 0);
}

for (const [name, box] of boxes)
  box.onclick = () => {
    if (isStalled(name)) explain(name);
    inspect(viewsOf(name));
  };
fastNote.hidden = true;
diagram.append(
  fastNote,
  element(
    "button",
    { id: "preview", title: "Open the frame", onclick: () => openTab("frame") },
    preview,
  ),
);
addPanel(diagram, Priority.QUICK, drawStages);
addPanel(preview, Priority.QUICK, drawPreview);
