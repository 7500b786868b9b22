// The programs that draw a skin and the floor. They work about the camera's focus, in sizes of the figure.

import { MOST_CORNERS } from "./ground.js";

const HEAD = `#version 300 es
precision highp float;
precision highp sampler2DShadow;
`;

const SUNLIGHT = `
uniform mat4 toSun;
uniform sampler2DShadow shadows;
float sunlight(vec3 point, float blur) {
  vec3 seen = (toSun * vec4(point, 1)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(seen - 0.5), vec3(0.5)))) return 1.0;
  float sum = 0.0;
  for (int n = 0; n < 9; n++) sum += texture(shadows, seen + vec3(vec2(n % 3 - 1, n / 3 - 1) * blur, -0.001));
  return sum / 9.0;
}`;

/** Each corner is a z and a height. */
const GROUND = `
uniform vec2 corners[${MOST_CORNERS}];
uniform float cornerCount;`;

export const SKIN_VERTEX = `${HEAD}${GROUND}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 joints;
layout(location = 3) in vec4 weights;
layout(location = 4) in vec2 uv;
layout(location = 5) in vec4 paint;
uniform mat4 toScreen;
uniform highp sampler2D skinning;
out vec3 point, facing;
out vec2 place;
out vec4 tint;
out float depth;
float groundAt(float z) {
  int next = 1;
  while (next + 1 < int(cornerCount) && corners[next].x <= z) next++;
  vec2 from = corners[next - 1], to = corners[next];
  return mix(from.y, to.y, clamp((z - from.x) / max(to.x - from.x, 1e-6), 0.0, 1.0));
}
mat4 joint(float index) {
  ivec2 at = ivec2(int(index) % 256 * 4, int(index) / 256);
  return mat4(texelFetch(skinning, at, 0), texelFetchOffset(skinning, at, 0, ivec2(1, 0)),
    texelFetchOffset(skinning, at, 0, ivec2(2, 0)), texelFetchOffset(skinning, at, 0, ivec2(3, 0)));
}
void main() {
  mat4 skin = joint(joints.x) * weights.x + joint(joints.y) * weights.y + joint(joints.z) * weights.z + joint(joints.w) * weights.w;
  float accessory = skin[0][3];
  skin[0][3] = 0.0;
  vec4 moved = skin * vec4(position, 1);
  point = moved.xyz / moved.w;
  facing = normalize(mat3(skin) * normal);
  place = uv;
  tint = paint;
  depth = accessory > 0.5 ? 0.0 : groundAt(point.z) - point.y;
  gl_Position = toScreen * vec4(point, 1);
}`;

export const SHADOW_FRAGMENT = `${HEAD}void main() {}`;

export const SKIN_FRAGMENT = `${HEAD}${SUNLIGHT}
in vec3 point, facing;
in vec2 place;
in vec4 tint;
in float depth;
uniform vec4 colour;
uniform vec3 sun;
uniform float alphaCutoff, markedDepth;
uniform sampler2D image;
out vec4 pixel;
void main() {
  vec4 surface = colour * tint * texture(image, place);
  if (surface.a < alphaCutoff) discard;
  vec3 normal = normalize(facing);
  float direct = max(dot(normal, sun), 0.0) * sunlight(point + 0.025 * normal, 0.001);
  vec3 light = mix(vec3(0.3, 0.29, 0.28), vec3(0.56, 0.59, 0.64), 0.5 + 0.5 * normal.y) + vec3(0.66, 0.62, 0.56) * direct;
  pixel = vec4(depth > markedDepth ? vec3(0.92, 0.1, 0.18) : pow(surface.rgb * light, vec3(1.0 / 2.2)), 1);
}`;

export const FLOOR_VERTEX = `${HEAD}${GROUND}
uniform mat4 toScreen;
uniform float reach;
out vec3 point;
void main() {
  point = vec3(float(gl_VertexID % 2 * 2 - 1) * reach, corners[gl_VertexID / 2].yx);
  gl_Position = toScreen * vec4(point, 1);
}`;

export const FLOOR_FRAGMENT = `${HEAD}${SUNLIGHT}
in vec3 point;
uniform vec3 origin;
uniform float reach, cell, fill;
out vec4 pixel;
void main() {
  float steepness = 1.0 - abs(normalize(cross(dFdx(point), dFdy(point))).y);
  float near = 1.0 - smoothstep(0.1, 1.0, length(point.xz) / reach);
  vec2 cells = (point.xz - origin.xz) / cell;
  vec2 pixels = abs(fract(cells - 0.5) - 0.5) / max(fwidth(cells), 1e-6);
  float line = 0.42 * (1.0 - min(min(pixels.x, pixels.y), 1.0)) * (1.0 - steepness);
  float grey = max(line, fill * (0.35 + sqrt(max(steepness, 0.0)))) * near;
  float shade = 0.26 * (1.0 - sunlight(point, 0.0018));
  pixel = vec4(vec3(0.52) * grey * (1.0 - shade), grey + shade * (1.0 - grey));
}`;
