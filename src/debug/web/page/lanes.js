// Paints the timeline: an axis, a row of triangles, and a lane for each stage.

import { contextOf, grouped } from "./dom.js";
import { colorOf } from "./reasons.js";
import { state, usesVoodoo } from "./session.js";
import {
  CELLS_PER_BUCKET,
  knownTiles,
  LEVEL_FACTOR,
  LONGEST_BUCKET,
  timelineEnd,
} from "./tiles.js";

/** @import { Mark } from "./api.js" */
/** @import { Level, Tile } from "./tiles.js" */
/** @typedef {{ from: number, span: number }} Range */

export const GUTTER = 96;
const AXIS = 17;
const LONGEST_STAGED_BUCKET = 256; // the server counts the CPU's stages only up to this
const HEIGHT_FOR_BOTH = 250;
const CPU_STAGES = ["fetch", "d1", "d2", "execute", "data_port", "store_queue", "x87"];
const STAGES = [
  "host",
  "fifo",
  "command",
  "walker",
  "issue",
  "texture_cache",
  "color_cache",
  "aux_cache",
  "join",
  "retire",
  "memory",
];

/**
 * Whose stages have lanes, where the user has chosen. Otherwise those of the chip that is in use
 * have them, or those of both if there is room.
 * @type {{ cpu?: boolean, voodoo?: boolean }}
 */
export const chosen = {};

/** Where things are on the canvas, in CSS pixels. */
export class Geometry {
  /** @param {HTMLCanvasElement} canvas @param {Range} range */
  constructor(canvas, { from, span }) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.from = from;
    this.until = from + span;
    this.scale = Math.max(this.width - GUTTER, 1) / span;
    this.bucket = 1;
    while (this.bucket * this.scale < 0.7 && this.bucket < LONGEST_BUCKET)
      this.bucket *= LEVEL_FACTOR;
    this.hasRoomForBoth = this.height >= HEIGHT_FOR_BOTH;
    this.shows = {
      cpu: state.hasCpu && (chosen.cpu ?? (!usesVoodoo() || this.hasRoomForBoth)),
      voodoo: chosen.voodoo ?? usesVoodoo(),
    };
    /** @type {Level} */
    this.level = {
      bucket: this.bucket,
      cpuStages: this.shows.cpu && this.bucket <= LONGEST_STAGED_BUCKET,
    };
    this.rows = [
      ...(state.hasCpu ? ["instruction", "cpu"] : []),
      ...(this.level.cpuStages ? CPU_STAGES : []),
      ...(this.shows.voodoo ? ["triangle", ...STAGES] : []),
    ];
    this.rowHeight = (this.height - AXIS) / this.rows.length;
  }

  /** @param {number} clock */
  x(clock) {
    return GUTTER + (clock - this.from) * this.scale;
  }

  /** @param {string} row */
  y(row) {
    return Math.round(AXIS + this.rows.indexOf(row) * this.rowHeight);
  }

  /** @param {number} x */
  clockAt(x) {
    return this.from + (x - GUTTER) / this.scale;
  }

  /** @param {number} y @returns {string | undefined} */
  rowAt(y) {
    return this.rows[Math.floor((y - AXIS) / this.rowHeight)];
  }
}

class Painter {
  /** Stalled clocks in view, by reason. @type {Map<string, number>} */
  stalls = new Map();

  /** @param {HTMLCanvasElement} canvas @param {Geometry} at */
  constructor(canvas, at) {
    canvas.width = Math.round(at.width * devicePixelRatio);
    canvas.height = Math.round(at.height * devicePixelRatio);
    const style = getComputedStyle(canvas);
    /** @param {string} name */
    this.color = (name) => style.getPropertyValue(`--${name}`);
    this.at = at;
    this.barHeight = Math.floor(at.rowHeight) - 1;
    this.pen = contextOf(canvas);
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `${Math.min(12, Math.floor(at.rowHeight))}px ${this.color("sans")}`;
    this.pen.textBaseline = "middle";
  }

  /** @param {string} color @param {number} from @param {number} until @param {number} y @param {number} height */
  band(color, from, until, y, height) {
    const left = Math.max(Math.round(this.at.x(from)), GUTTER);
    const right = Math.min(Math.round(this.at.x(until)), this.at.width);
    this.pen.fillStyle = color;
    if (right > left) this.pen.fillRect(left, y, right - left, height);
  }

  /** @param {string} color @param {number} clock @param {number} width */
  rule(color, clock, width) {
    this.pen.fillStyle = color;
    this.pen.fillRect(Math.round(this.at.x(clock) - width / 2), AXIS - 3, width, this.at.height);
  }

  /** Each bucket is a bar of its work, with its stalls on top. @param {Tile} tile @param {string} name @param {boolean} counts */
  lane(tile, name, counts) {
    const { at, barHeight } = this;
    if (!at.rows.includes(name)) return;
    const { cells, reasons } = tile.lanes[name];
    const y = at.y(name);
    const workColor = this.color("work");
    this.band(this.color("lane"), Math.max(tile.from, state.start), tile.reached, y, barHeight);
    const first = Math.max(0, Math.floor((at.from - tile.from) / tile.bucket));
    for (let index = first; index * CELLS_PER_BUCKET < cells.length; index++) {
      const start = tile.from + index * tile.bucket;
      if (start > at.until) break;
      const cell = index * CELLS_PER_BUCKET;
      const [working, stalled, reason] = [cells[cell], cells[cell + 1], reasons[cells[cell + 2]]];
      const [from, until] = [
        Math.max(start, state.start),
        Math.min(start + tile.bucket, tile.reached),
      ];
      const stall = Math.ceil((barHeight * stalled) / (until - from));
      const work = Math.min(Math.ceil((barHeight * working) / (until - from)), barHeight - stall);
      if (working) this.band(workColor, from, until, y + barHeight - work, work);
      if (stalled) this.band(colorOf(reason), from, until, y + barHeight - work - stall, stall);
      if (stalled && counts) this.stalls.set(reason, (this.stalls.get(reason) ?? 0) + stalled);
    }
  }

  /** Each label runs to the next one. @param {string} row @param {Mark[]} marks @param {number} end */
  labels(row, marks, end) {
    const { at, pen, barHeight } = this;
    if (!at.rows.includes(row)) return;
    const y = at.y(row);
    const [line, text] = [this.color("muted"), this.color("text")];
    marks.forEach(([clock, label], index) => {
      const left = at.x(clock);
      const right = at.x(marks[index + 1]?.[0] ?? end);
      if (right < GUTTER || left > at.width) return;
      pen.fillStyle = line;
      pen.fillRect(Math.round(left), y, 1, barHeight);
      const x = Math.max(left, GUTTER) + 3;
      const fitting = [label, label.split(" ")[0]].find(
        (words) => pen.measureText(words).width < right - x,
      );
      pen.fillStyle = text;
      pen.fillText(fitting ?? "", x, y + barHeight / 2 + 1);
    });
  }

  axis() {
    const { at, pen } = this;
    const least = 130 / at.scale;
    const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
    const stride = [1, 2, 5, 10].map((n) => n * power).find((n) => n >= least) ?? power;
    pen.fillStyle = this.color("muted");
    for (
      let clock = Math.max(0, Math.ceil(at.from / stride) * stride);
      clock < at.until;
      clock += stride
    ) {
      pen.fillRect(Math.round(at.x(clock)), 3, 1, AXIS - 5);
      pen.fillText(grouped(clock), at.x(clock) + 4, AXIS / 2);
    }
    pen.clearRect(0, 0, GUTTER, at.height);
    pen.textAlign = "right";
    for (const row of at.rows) pen.fillText(row, GUTTER - 8, at.y(row) + this.barHeight / 2 + 1);
  }

  /** Says why an interval is blank. @param {string} text @param {number} from @param {number} until */
  notice(text, from, until) {
    const { at, pen } = this;
    const [left, right] = [Math.max(at.x(from), GUTTER), Math.min(at.x(until), at.width)];
    if (right - left < pen.measureText(text).width + 12) return;
    pen.save();
    pen.fillStyle = this.color("muted");
    pen.textAlign = "center";
    pen.fillText(text, (left + right) / 2, (AXIS + at.height) / 2);
    pen.restore();
  }
}

/**
 * Neighbouring levels stand in for tiles that have yet to come.
 * @param {HTMLCanvasElement} canvas @param {Geometry} at
 * @returns the stalled clocks in view, by reason
 */
export function paintLanes(canvas, at) {
  const painter = new Painter(canvas, at);
  const tiles = knownTiles(at.level, at.from, at.until);
  const known = tiles.reduce(
    (sum, tile) =>
      sum +
      Math.max(0, Math.min(tile.reached, at.until) - Math.max(tile.from, at.from, state.start)),
    0,
  );
  const end = Math.min(state.horizon, timelineEnd());
  const isComplete = known + 1 >= Math.min(at.until, end) - Math.max(at.from, state.start);
  const others = isComplete
    ? []
    : [at.bucket * LEVEL_FACTOR ** 2, at.bucket * LEVEL_FACTOR, at.bucket / LEVEL_FACTOR];

  const reached = Math.max(end, ...tiles.map((tile) => tile.reached));
  painter.notice("before the history", -Infinity, state.start);
  painter.notice(state.hasCpu ? "not run yet: click to go" : "after the trace", reached, Infinity);
  if (!state.exact) painter.notice("Stalls need exact timing", state.start, end);
  else if (!isComplete) painter.notice("working…", Math.max(at.from, state.start) + known, end);

  for (const tile of others
    .filter((bucket) => bucket >= 1)
    .flatMap((bucket) => knownTiles({ ...at.level, bucket }, at.from, at.until)))
    for (const name of Object.keys(tile.lanes)) painter.lane(tile, name, false);
  for (const tile of tiles)
    for (const name of Object.keys(tile.lanes)) painter.lane(tile, name, true);

  painter.labels(
    "triangle",
    tiles.flatMap((tile) => tile.triangles),
    reached,
  );
  if (at.scale >= 2)
    painter.labels(
      "instruction",
      tiles.flatMap((tile) => tile.insns),
      reached,
    );
  for (const swap of tiles.flatMap((tile) => tile.swaps))
    painter.rule(painter.color("muted"), swap, 1);
  painter.rule(painter.color("accent"), state.clock, 2);
  painter.axis();
  return painter.stalls;
}
