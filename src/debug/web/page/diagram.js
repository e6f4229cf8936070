// The diagram's boxes and wires. views.css places the boxes, and the wires follow them.

import { byId, element, find } from "./dom.js";

/** Each box's group, and the views that open it. @type {Record<string, [string, string[]]>} */
const BOXES = {
  cpu: ["cpu", ["insns", "cpu", "x87"]],
  caches: ["cpu", ["bus"]],
  ddr: ["ddr", ["ddr"]],
  host: ["voodoo", ["glide"]],
  fifo: ["voodoo", ["fifo"]],
  command: ["voodoo", ["voodoo"]],
  walker: ["voodoo", ["triangle"]],
  issue: ["voodoo", ["triangle"]],
  texture_cache: ["voodoo", ["fills", "caches"]],
  replay: ["voodoo", ["replay"]],
  color_cache: ["voodoo", ["fills", "caches"]],
  aux_cache: ["voodoo", ["fills", "caches"]],
  rob: ["voodoo", ["rob"]],
  join: ["voodoo", ["rob"]],
  retire: ["voodoo", ["combiners"]],
  memory: ["voodoo", ["ddr", "fills"]],
};

/** The way that work flows. */
const WIRES = [
  "cpu host",
  "cpu caches",
  "caches ddr",
  "host fifo",
  "fifo command",
  "command walker",
  "walker issue",
  "issue texture_cache",
  "issue color_cache",
  "issue aux_cache",
  "texture_cache replay",
  "texture_cache rob",
  "rob join",
  "color_cache join",
  "aux_cache join",
  "join retire",
  "retire memory",
  "memory ddr",
].map((pair) => pair.split(" "));

const diagram = byId("diagram");
const svg = find("wires", SVGSVGElement);

/** @type {Map<string, HTMLButtonElement>} */
export const boxes = new Map();
/** @type {string[]} */
let chain = [];

/** @param {string} name */
export const hasBox = (name) => Boolean(boxes.get(name)?.hidden === false);

/** @param {string} name */
export const isStalled = (name) => Boolean(boxes.get(name)?.classList.contains("stalled"));

/** @param {string} name */
export const viewsOf = (name) => BOXES[name][1];

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @param {string} name */
function boundsOf(name) {
  const {
    offsetLeft: left,
    offsetTop: top,
    offsetWidth: width,
    offsetHeight: height,
  } = /** @type {HTMLElement} */ (boxes.get(name));
  return {
    left,
    top,
    right: left + width,
    bottom: top + height,
    x: left + width / 2,
    y: top + height / 2,
  };
}

/** From edge to edge: straight where one box is above the other, and else an S. @param {string} from @param {string} to */
function wirePath(from, to) {
  const [a, b] = [boundsOf(from), boundsOf(to)];
  const [left, right] = [Math.max(a.left, b.left), Math.min(a.right, b.right)];
  if (left < right)
    return a.y < b.y
      ? `M${(left + right) / 2} ${a.bottom}V${b.top - 1}`
      : `M${(left + right) / 2} ${a.top}V${b.bottom + 1}`;
  const [x1, x2] = a.x < b.x ? [a.right, b.left - 1] : [a.left, b.right + 1];
  const bend = (x2 - x1) * 0.6;
  const end = x2 - Math.sign(bend) * 6;
  return `M${x1} ${a.y}C${x1 + bend} ${a.y} ${end - bend} ${b.y} ${end} ${b.y}H${x2}`;
}

/**
 * A link of the chain may skip boxes, so it runs in the gaps between them, from corner to corner.
 * @param {string} from @param {string} to
 */
function chainPath(from, to) {
  if (WIRES.some((wire) => wire.includes(from) && wire.includes(to))) return wirePath(from, to);
  const [a, b] = [boundsOf(from), boundsOf(to)];
  const style = getComputedStyle(diagram);
  const [gapX, gapY] = [parseFloat(style.columnGap) / 2, parseFloat(style.rowGap) / 2];
  const inset = 22;
  if (b.left <= a.right && b.right >= a.right + gapX + inset)
    return `M${a.right} ${a.top + inset / 2}h${gapX}V${b.y < a.y ? b.bottom + 1 : b.top - 1}`;
  const lane = b.y < a.y ? a.top - gapY : a.bottom + gapY;
  const start = `M${a.right - inset} ${b.y < a.y ? a.top : a.bottom}V${lane}`;
  if (Math.abs(lane - b.bottom) <= 2 * gapY) return `${start}H${b.left + inset}V${b.bottom}`;
  if (Math.abs(lane - b.top) <= 2 * gapY) return `${start}H${b.left + inset}V${b.top}`;
  return `${start}H${b.left - gapX}V${b.bottom - inset / 2}H${b.left}`;
}

/** @param {string} kind */
function arrowHead(kind) {
  const marker = shape("marker", {
    id: `${kind}-head`,
    viewBox: "0 0 8 8",
    refX: 7,
    refY: 4,
    markerWidth: 8,
    markerHeight: 8,
    markerUnits: "userSpaceOnUse",
    orient: "auto",
  });
  marker.append(shape("path", { d: "M0 0 8 4 0 8z", class: `${kind}-head` }));
  return marker;
}

export function drawWires() {
  /** @param {string} kind @param {string} d */
  const arrow = (kind, d) => shape("path", { d, class: kind, "marker-end": `url(#${kind}-head)` });
  const links = chain.slice(1).map((to, index) => [chain[index], to]);
  svg.replaceChildren(
    arrowHead("wire"),
    arrowHead("link"),
    ...WIRES.filter((wire) => wire.every(hasBox)).map(([from, to]) =>
      arrow("wire", wirePath(from, to)),
    ),
    // The CPU leads to the Voodoo only when it waits for it.
    ...links
      .filter(
        ([from, to]) => BOXES[from][0] === "voodoo" || BOXES[to][0] !== "voodoo" || to === "host",
      )
      .filter(([from, to]) => from !== "ddr" && hasBox(from) && hasBox(to))
      .map(([from, to]) => arrow("link", chainPath(from, to))),
  );
}

/** Numbers the boxes from a stall to its root, and joins them. @param {string[]} names */
export function markChain(names) {
  chain = names;
  for (const [name, box] of boxes) {
    if (chain.includes(name)) box.dataset.link = String(chain.indexOf(name) + 1);
    else delete box.dataset.link;
  }
  drawWires();
}

diagram.append(
  element("div", "group cpu", element("span", "", "z486")),
  element("div", "group voodoo", element("span", "", "Voodoo")),
);
for (const name of Object.keys(BOXES)) {
  const box = element("button", { className: "box", id: `box-${name}`, hidden: true });
  box.style.gridArea = name;
  boxes.set(name, box);
  diagram.append(box);
}
new ResizeObserver(drawWires).observe(diagram);
