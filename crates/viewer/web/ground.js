// The ground as a profile along +Z: corners of z and height, which is level past its ends.

/** A shader holds this many corners. */
export const MOST_CORNERS = 64;

/**
 * @param {number[][]} corners
 * @param {number} z
 * @returns {number}
 */
export function heightAt(corners, z) {
  const next = corners.findIndex(([at]) => at > z);
  if (next <= 0) return corners[next ? corners.length - 1 : 0][1];
  const [[fromZ, from], [toZ, to]] = [corners[next - 1], corners[next]];
  return from + ((to - from) * (z - fromZ)) / (toZ - fromZ);
}

/**
 * @param {number[][]} corners
 * @param {number} z
 * @param {number} reach
 * @returns {number[][]} the part within `reach` of `z`, or less if that has too many corners
 */
export function stretchAround(corners, z, reach) {
  const within = corners.filter(([at]) => Math.abs(at - z) < reach);
  if (within.length > MOST_CORNERS - 2 && reach > 1e-3) return stretchAround(corners, z, 0.8 * reach);
  const [start, end] = [z - reach, z + reach].map((at) => [at, heightAt(corners, at)]);
  return [start, ...within.slice(0, MOST_CORNERS - 2), end];
}
