// The picture, with its heat map and the chosen pixel over it.

import { frameStart } from "./commands.js";
import { byId, clamp, contextOf, element, find, grouped, hex, isShown } from "./dom.js";
import { frameHeat } from "./parts.js";
import { loadPicture } from "./picture.js";
import { choosePixel } from "./pixel.js";
import { addPanel, addView, listeners, Priority, state, updateViews } from "./session.js";

/** @import { HeatCell } from "./api.js" */

const PICTURES = {
  Auto: "",
  Drawing: "drawn",
  Front: "front",
  Depth: "depth",
  Texture: "texture",
  Monitor: "monitor",
};

const canvas = find("picture", HTMLCanvasElement);
const overlay = find("overlay", HTMLCanvasElement);
const heatMenu = find("heat", HTMLSelectElement);

let chosen = "";
let picture = new ImageData(1, 1);
/** @type {{ x: number, y: number } | undefined} */
let cursor;
/** @type {HeatCell[]} */
let heat = [];
let heatIsCurrent = false;

const which = () => chosen || state.picture;
const isBuffer = () => ["drawn", "front", "depth"].includes(which());

/** Scales both canvases to the room that there is. */
function fit() {
  const { clientWidth, clientHeight } = byId("stage");
  // A monitor shows every mode as 4:3, though the VGA's pixels may not be square.
  const aspect = state && which() === "monitor" ? 4 / 3 : picture.width / picture.height;
  const width = Math.min(clientWidth, clientHeight * aspect);
  for (const { style } of [canvas, overlay]) {
    style.width = `${width}px`;
    style.height = `${width / aspect}px`;
  }
  canvas.style.imageRendering =
    width * devicePixelRatio >= 2 * picture.width ? "pixelated" : "auto";
}

/** @param {CanvasRenderingContext2D} pen */
function paintHeat(pen) {
  /** @type {Map<string, { x: number, y: number, side: number, amount: number }>} */
  const cells = new Map();
  let most = 0;
  for (const [x, y, side, amounts] of heat) {
    const amount = (cells.get(`${x} ${y}`)?.amount ?? 0) + (amounts[heatMenu.value] ?? 0);
    if (amount) cells.set(`${x} ${y}`, { x, y, side, amount });
    most = Math.max(most, amount);
  }
  pen.fillStyle = "#000a";
  pen.fillRect(0, 0, overlay.width, overlay.height);
  for (const { x, y, side, amount } of cells.values()) {
    const level = Math.sqrt(amount / most);
    pen.fillStyle = `hsl(${270 + 145 * level} 95% ${30 + 38 * level}% / ${0.5 + 0.5 * level})`;
    pen.fillRect(x, y, side, side);
  }
  const [{ side } = { side: 0 }] = cells.values();
  return most
    ? `Brightest: ${grouped(most)} in a ${side}×${side} cell`
    : "None in this frame so far";
}

function paintOverlay() {
  // The overlay is finer than a small picture, so that the ring keeps its size on the screen.
  const zoom = Math.max(1, Math.round(canvas.clientWidth / picture.width));
  Object.assign(overlay, { width: picture.width * zoom, height: picture.height * zoom });
  const pen = contextOf(overlay);
  pen.scale(zoom, zoom);
  const hasHeat = heatMenu.value && state.exact && isBuffer();
  byId("heat-scale").textContent = hasHeat
    ? paintHeat(pen) + (heatIsCurrent ? "" : ", working…")
    : "";
  if (!cursor || !isBuffer()) return;
  for (const [color, width] of /** @type {const} */ ([
    ["#000", 4],
    ["#fff", 2],
  ])) {
    pen.strokeStyle = color;
    pen.lineWidth = width / zoom;
    pen.beginPath();
    pen.arc(cursor.x + 0.5, cursor.y + 0.5, 0.5 + 8 / zoom, 0, 2 * Math.PI);
    pen.stroke();
  }
}

/** @param {{ x: number, y: number }} [pixel] */
function describe(pixel) {
  const hint = isBuffer() ? "Click a pixel for its history." : "";
  const start = pixel ? 4 * (pixel.y * picture.width + pixel.x) : 0;
  const color = [...picture.data.subarray(start, start + 3)]
    .map((channel) => hex(channel, 2))
    .join("");
  byId("under").textContent = pixel
    ? `(${pixel.x},${pixel.y}) #${color}`
    : `${which()}, ${picture.width}×${picture.height}. ${hint}`;
}

async function draw() {
  picture = await loadPicture(which());
  Object.assign(canvas, { width: picture.width, height: picture.height });
  contextOf(canvas).putImageData(picture, 0, 0);
  heatMenu.disabled = !state.exact || !isBuffer();
  fit();
  paintOverlay();
  describe();
}

/** @param {number} x @param {number} y */
const inside = (x, y) => ({
  x: clamp(Math.floor(x), 0, picture.width - 1),
  y: clamp(Math.floor(y), 0, picture.height - 1),
});

/** @param {MouseEvent} event */
const pixelUnder = ({ offsetX, offsetY }) =>
  inside(
    (offsetX * picture.width) / canvas.clientWidth,
    (offsetY * picture.height) / canvas.clientHeight,
  );

function chooseCursor() {
  if (cursor && isBuffer()) choosePixel(cursor.x, cursor.y, which());
  paintOverlay();
}

canvas.addEventListener("pointermove", (event) => describe(pixelUnder(event)));
canvas.onpointerleave = () => describe();
canvas.addEventListener("click", (event) => {
  cursor = pixelUnder(event);
  chooseCursor();
});
canvas.addEventListener("keydown", (event) => {
  const move = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
    Enter: [0, 0],
  }[event.key];
  if (!move) return;
  event.preventDefault();
  const { x, y } = cursor ?? { x: picture.width / 2, y: picture.height / 2 };
  const stride = event.shiftKey ? 16 : 1;
  cursor = inside(x + move[0] * stride, y + move[1] * stride);
  describe(cursor);
  if (event.key === "Enter") chooseCursor();
  else paintOverlay();
});

const buttons = Object.entries(PICTURES).map(([label, name]) => {
  const button = element("button", { ariaPressed: String(name === chosen) }, label);
  button.onclick = () => {
    chosen = name;
    for (const other of buttons) other.ariaPressed = String(other === button);
    updateViews();
  };
  return button;
});
byId("pictures").append(...buttons);

heatMenu.onchange = () => {
  paintOverlay();
  updateViews();
};
listeners.stop.push(() => {
  heatIsCurrent = false;
  heat = [];
});
new ResizeObserver(fit).observe(byId("stage"));
addPanel(canvas, Priority.QUICK, draw, which);
addView(Priority.BACKGROUND, async () => {
  if (heatIsCurrent || !heatMenu.value || !state.exact || !isShown(canvas)) return false;
  const { cells, loadMore } = frameHeat(frameStart() ?? state.clock);
  heat = cells;
  heatIsCurrent = !loadMore;
  paintOverlay();
  await loadMore?.();
  return true;
});
