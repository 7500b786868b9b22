// 4 × 4 matrices, column by column, in double precision.

/** @typedef {number[]} Matrix */
/** @typedef {number[]} Point */

/**
 * @param {number[][]} parts a translation, a rotation that need not be of unit length, and a scale
 * @returns {Matrix}
 */
export function compose([[tx, ty, tz], [x, y, z, w], [sx, sy, sz]]) {
  const k = 2 / (x * x + y * y + z * z + w * w);
  return [
    ...[1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w), 0].map((entry) => entry * sx),
    ...[k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w), 0].map((entry) => entry * sy),
    ...[k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y), 0].map((entry) => entry * sz),
    ...[tx, ty, tz, 1],
  ];
}

/**
 * @param {number[][]} parts as for `compose`
 * @returns {Matrix} what undoes them
 */
export function composeInverse([translation, [x, y, z, w], scale]) {
  const unscale = compose([[0, 0, 0], [0, 0, 0, 1], scale.map((factor) => (factor ? 1 / factor : 0))]);
  const unturn = compose([[0, 0, 0], [-x, -y, -z, w], [1, 1, 1]]);
  return multiply(multiply(unscale, unturn), shift(translation.map((part) => -part)));
}

/**
 * @param {Point} by
 * @returns {Matrix}
 */
export function shift(by) {
  return compose([by, [0, 0, 0, 1], [1, 1, 1]]);
}

/**
 * @param {Matrix} a
 * @param {Matrix} b
 * @returns {Matrix}
 */
export function multiply(a, b) {
  return b.map((_, n) => {
    const [row, column] = [n % 4, n - (n % 4)];
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  });
}

/**
 * @param {Matrix} m
 * @param {Point} point
 * @returns {number[]} x, y, z and w
 */
export function apply(m, [x, y, z]) {
  return [0, 1, 2, 3].map((row) => m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]);
}

/**
 * @param {number} yaw
 * @param {number} pitch
 * @param {number} distance
 * @returns {Matrix} the view of the origin from there
 */
export function orbit(yaw, pitch, distance) {
  const [sy, cy, sp, cp] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [cy, -sy * sp, sy * cp, 0, 0, cp, sp, 0, -sy, -cy * sp, cy * cp, 0, 0, 0, -distance, 1];
}
