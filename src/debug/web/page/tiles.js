// The timeline's data, in tiles of a fixed number of buckets. Each level's buckets are four times
// as long as the last's, so a screen needs a few tiles at any zoom.

import { HistoryCache } from "./cache.js";
import { ask, state } from "./session.js";

/** @import { Buckets } from "./api.js" */
/** @typedef {{ bucket: number, cpuStages: boolean }} Level */
/** @typedef {Omit<Buckets, "ended"> & Level & { from: number }} Tile */

export const LEVEL_FACTOR = 4;
export const LONGEST_BUCKET = 4 ** 9;
export const CELLS_PER_BUCKET = 3;
const BUCKETS = 512;

/** @type {HistoryCache<Tile>} */
const cache = new HistoryCache(128);

export const timelineEnd = () => cache.end;

/** The starts of the tiles that cover an interval. @param {number} bucket @param {number} from @param {number} until */
function tileStarts(bucket, from, until) {
  const length = bucket * BUCKETS;
  const starts = [];
  for (let at = Math.floor(Math.max(from, state.start) / length) * length; at < until; at += length)
    starts.push(at);
  return starts;
}

/** @param {Level} level @param {number} start */
const keyOf = ({ bucket, cpuStages }, start) => `${bucket} ${cpuStages} ${start}`;

/** @param {Level} level @param {number} from @param {number} until */
export function knownTiles(level, from, until) {
  return tileStarts(level.bucket, from, until).flatMap(
    (start) => cache.get(keyOf(level, start)) ?? [],
  );
}

/** Asks for the buckets from the tile's last, which may be incomplete. @param {Tile} tile @param {number} until */
async function extend(tile, until) {
  const { bucket, cpuStages } = tile;
  const kept = Math.floor((tile.reached - tile.from) / bucket);
  const from = tile.from + kept * bucket;
  const more = await ask("timeline", {
    from,
    bucket,
    cpuStages,
    buckets: Math.ceil((until - from) / bucket),
  });
  for (const [name, { reasons, cells }] of Object.entries(more.lanes)) {
    const before = tile.lanes[name]?.cells ?? new Array(kept * CELLS_PER_BUCKET).fill(0);
    tile.lanes[name] = { reasons, cells: before.slice(0, kept * CELLS_PER_BUCKET).concat(cells) };
  }
  tile.swaps = tile.swaps.filter((clock) => clock < from).concat(more.swaps);
  tile.triangles = tile.triangles.filter(([clock]) => clock < from).concat(more.triangles);
  tile.insns = tile.insns.filter(([clock]) => clock < from).concat(more.insns);
  tile.reached = Math.max(tile.reached, more.reached);
  if (more.ended) cache.end = more.reached;
  cache.set(keyOf(tile, tile.from), tile);
}

/**
 * Loads some of what an interval lacks, nearest to the present first. False if it lacks nothing.
 * @param {Level} level @param {number} from @param {number} until
 */
export async function loadTile(level, from, until) {
  const { bucket } = level;
  const length = bucket * BUCKETS;
  /** @param {number} start */
  const distance = (start) => Math.abs(start + length / 2 - state.clock);
  for (const start of tileStarts(bucket, from, until).sort((a, b) => distance(a) - distance(b))) {
    const tile = cache.get(keyOf(level, start)) ?? {
      ...level,
      from: start,
      reached: Math.max(start, state.start),
      lanes: {},
      swaps: [],
      triangles: [],
      insns: [],
    };
    const wanted = Math.min(start + length, Math.ceil(until), cache.horizon);
    if (tile.reached >= wanted) continue;
    await extend(tile, wanted);
    return true;
  }
  return false;
}
