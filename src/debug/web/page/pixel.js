// A pixel's history: every fragment that reached it, and the way to each.

import { call } from "./api.js";
import { byId, counted, element, grouped, hex } from "./dom.js";
import { openPanel, openTab } from "./layout.js";
import { addPanel, ask, Priority, run, state } from "./session.js";

/** @import { Fragment } from "./api.js" */

const panel = byId("pixel");

/** The history stays as it was at the click, while the user visits its fragments.
 * @type {{ x: number, y: number, which: string } | undefined} */
let chosen;
/** @type {typeof chosen} */
let drawn;
let clicks = 0;

/** @param {number} x @param {number} y @param {string} which */
export function choosePixel(x, y, which) {
  chosen = { x, y, which };
  clicks++;
  openPanel("pixel");
}

/** @param {number} rgb */
function swatch(rgb) {
  const patch = element("span", { className: "swatch", title: `#${hex(rgb, 6)}` });
  patch.style.background = patch.title;
  return patch;
}

/** @param {Fragment} fragment */
const goToShading = ({ clock }) => run(`goto ${clock + 1}`);

/** @param {Fragment} fragment */
async function goToCommand(fragment) {
  await goToShading(fragment);
  await run("back command");
}

/** @param {Fragment} fragment @param {HTMLButtonElement} button */
async function goToSender(fragment, button) {
  await goToShading(fragment);
  const sender = await call("sender", { access: fragment.access });
  if (sender?.clock === null)
    Object.assign(button, { disabled: true, title: "It ran before the history that was searched" });
  if (!sender?.clock) return;
  await run(`goto ${sender.clock + 1}`);
  openTab("code");
}

/** @param {Fragment} fragment */
function card(fragment) {
  const { name, result, clock, before, after, groups } = fragment;
  const isWritten = result === "written";
  const sender = element(
    "button",
    { hidden: !state.hasCpu, onclick: () => goToSender(fragment, sender) },
    "Instruction",
  );
  const stages = Object.entries(groups).flatMap(([group, values]) => [
    element("dt", "", group),
    element("dd", "", values.join("  ")),
  ]);
  return element(
    "article",
    isWritten ? "fragment" : "fragment rejected",
    element(
      "div",
      "bar",
      element("h3", "", name),
      element(
        "span",
        "change",
        ...(isWritten ? [swatch(before), "→", swatch(after)] : [`rejected: ${result}`]),
      ),
    ),
    element(
      "div",
      "ways",
      element("button", { onclick: () => goToShading(fragment) }, `Clock ${grouped(clock + 1)}`),
      element(
        "button",
        { hidden: !fragment.isCommand, onclick: () => goToCommand(fragment) },
        "Its start",
      ),
      sender,
    ),
    element(
      "details",
      "",
      element("summary", "", "Modes and stages"),
      element("dl", "", ...stages),
    ),
  );
}

async function draw() {
  const pixel = chosen;
  if (!pixel)
    return panel.replaceChildren(
      element("p", "empty", "Click a pixel of the frame to see everything that was drawn there."),
    );
  if (pixel === drawn) return;
  const title = `Pixel (${pixel.x},${pixel.y})`;
  panel.replaceChildren(element("p", "empty", `${title}: running the past again…`));
  const { fragments, count, since } = await ask("pixel", pixel);
  const shown = count > fragments.length ? `, of which these are the last ${fragments.length}` : "";
  const summary = `${counted(count, "fragment")} from clock ${grouped(since)} to ${grouped(state.clock)}${shown}`;
  panel.replaceChildren(
    element("p", "", element("b", "", title), " ", element("span", "note", summary)),
    ...fragments.map(card),
  );
  drawn = pixel;
}

addPanel(panel, Priority.SEARCH, draw, () => clicks);
