// The timeline's range, and the pointer on it.

import { byId, clamp, CLOCK_HZ, counted, element, find, grouped, isShown } from "./dom.js";
import { chosen, Geometry, GUTTER, paintLanes } from "./lanes.js";
import { meaningOf, tinted } from "./reasons.js";
import { addView, listeners, Priority, run, state, updateViews } from "./session.js";
import { CELLS_PER_BUCKET, knownTiles, loadTile } from "./tiles.js";

const SHORTEST_SPAN = 16;
const LONGEST_SPAN = 2 * CLOCK_HZ;
const PRESENT_AT = 0.8; // of the width, since a machine's future is blank
const LEGEND_REASONS = 6;
const DRAG_PIXELS = 4;

const CHIPS = /** @type {const} */ (["cpu", "voodoo"]);

/** @param {string} chip */
const chipButton = (chip) => byId(`${chip}-lanes`);
const canvas = find("lanes", HTMLCanvasElement);
const tip = byId("tip");
const range = { from: 0, span: 400 };
const geometry = () => new Geometry(canvas, range);
let frameRequest = 0;

/** @param {string} reason */
const key = (reason) =>
  tinted(element("span", { className: "key", title: meaningOf(reason) }, reason), reason);

function paint() {
  frameRequest = 0;
  if (!state || !isShown(canvas)) return;
  const at = geometry();
  for (const chip of CHIPS) chipButton(chip).ariaPressed = String(at.shows[chip]);
  byId("chips").hidden = !state.hasCpu || !state.exact;
  const stalls = [...paintLanes(canvas, at)].sort((a, b) => b[1] - a[1]);
  byId("legend").replaceChildren(
    key("working"),
    ...stalls.slice(0, LEGEND_REASONS).map(([reason]) => key(reason)),
  );
}

function repaint() {
  frameRequest ||= requestAnimationFrame(paint);
}

/** @param {number} from @param {number} span */
function setRange(from, span) {
  range.span = span;
  range.from = Math.max(from, state.start - span * PRESENT_AT);
  repaint();
  updateViews();
}

/** @param {number} span */
function showPresent(span) {
  const before = state.hasCpu ? PRESENT_AT : 0.5;
  setRange(Math.max(state.clock - span * before, state.start - span / 50), span);
}

/** @param {number} factor @param {number} [around] the clock that stays in place */
export function zoom(factor, around = clamp(state.clock, range.from, range.from + range.span)) {
  const span = clamp(range.span * factor, SHORTEST_SPAN, LONGEST_SPAN);
  setRange(around - ((around - range.from) * span) / range.span, span);
}

/** @param {number} widths */
export const pan = (widths) => setRange(range.from + range.span * widths, range.span);

/** @param {Geometry} at @param {string} row @param {number} clock @returns {(Node | string)[]} */
function describe(at, row, clock) {
  const [tile] = knownTiles(at.level, clock, clock + 1);
  if (!tile || clock >= tile.reached || clock < state.start) return [];
  if (!tile.lanes[row]) {
    const mark = (row === "triangle" ? tile.triangles : tile.insns).findLast(
      ([begins]) => begins <= clock,
    );
    return mark ? [element("b", "", row), ` ${mark[1]}`] : [];
  }
  const { cells, reasons } = tile.lanes[row];
  const cell = Math.floor((clock - tile.from) / tile.bucket) * CELLS_PER_BUCKET;
  const [working, stalled, worst] = cells.slice(cell, cell + CELLS_PER_BUCKET);
  const reason = stalled ? reasons[worst] : working ? "working" : "idle";
  const detail =
    tile.bucket > 1
      ? `Of ${counted(tile.bucket, "clock")}, ${grouped(working)} at work and ${grouped(stalled)} stalled`
      : meaningOf(reason);
  return [element("b", "", row), " ", key(reason), element("p", "", detail)];
}

/** A stage's state is that of the clock just carried out, so the stop is at the end of the cell. @param {number} x */
const stopAt = (x) => Math.max(state.start, Math.floor(geometry().clockAt(x)) + 1);

/** @param {PointerEvent} event */
function showTip({ offsetX, offsetY, clientX, clientY }) {
  const at = geometry();
  const row = at.rowAt(offsetY);
  const clock = stopAt(offsetX);
  tip.hidden = offsetX < GUTTER;
  tip.replaceChildren(
    ...(row ? describe(at, row, clock - 1) : []),
    element("p", "note", `Click to go to clock ${grouped(clock)}`),
  );
  tip.style.left = `${Math.min(clientX + 12, innerWidth - tip.offsetWidth)}px`;
  tip.style.top = `${clientY - tip.offsetHeight - 12}px`;
}

/** @type {{ x: number, from: number, moved: boolean } | undefined} */
let drag;

canvas.addEventListener("pointerdown", (event) => {
  if (event.button || event.offsetX < GUTTER) return;
  drag = { x: event.offsetX, from: range.from, moved: false };
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  if (!state) return;
  showTip(event);
  if (!drag) return;
  drag.moved ||= Math.abs(event.offsetX - drag.x) > DRAG_PIXELS;
  if (drag.moved) setRange(drag.from - (event.offsetX - drag.x) / geometry().scale, range.span);
});
canvas.addEventListener("pointerup", (event) => {
  if (drag && !drag.moved) run(`goto ${stopAt(event.offsetX)}`);
  drag = undefined;
});
canvas.onpointerleave = () => (tip.hidden = true);
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / canvas.clientWidth);
    else zoom(1.003 ** event.deltaY, geometry().clockAt(Math.max(event.offsetX, GUTTER)));
  },
  { passive: false },
);

for (const [label, span] of Object.entries({
  "50 clk": 50,
  "400 clk": 400,
  "100 µs": 1e4,
  "2 ms": 2e5,
  "100 ms": 1e7,
  "1 s": 1e8,
}))
  byId("zooms").append(
    element(
      "button",
      { title: `Show ${label} around the present`, onclick: () => showPresent(span) },
      label,
    ),
  );

for (const chip of CHIPS)
  chipButton(chip).onclick = () => {
    const { shows, hasRoomForBoth } = geometry();
    if (hasRoomForBoth) chosen[chip] = !shows[chip];
    else for (const each of CHIPS) chosen[each] = each === chip;
    setRange(range.from, range.span);
  };

listeners.stop.push(() => {
  const place = (state.clock - range.from) / range.span;
  if (place <= 0 || place > 0.98) showPresent(range.span);
  repaint();
});
addEventListener("themechange", repaint);
new ResizeObserver(repaint).observe(canvas);
addView(Priority.BACKGROUND, async () => {
  if (!state.exact || !isShown(canvas)) return false;
  const at = geometry();
  const loaded = await loadTile(at.level, at.from, at.until);
  if (loaded) repaint();
  return loaded;
});
