// Skinned figures and their shadows on a gridded floor, in WebGL 2. The background shows through.

import { compose, composeInverse, multiply, orbit } from "./matrix.js";
import { FLOOR_FRAGMENT, FLOOR_VERTEX, SHADOW_FRAGMENT, SKIN_FRAGMENT, SKIN_VERTEX } from "./shaders.js";

const SHADOW_PIXELS = 1024;
/** One row of the skinning texture holds this many joints. */
const JOINTS_A_ROW = 256;
/** Skin that is deeper under the floor than this is marked: a centimetre, on an adult. */
const MARKED_DEPTH = 0.01;
const COLOURS_SLOT = 5;
const UNITS = { skinning: 0, shadows: 1, image: 2 };

/**
 * @typedef {import("./matrix.js").Matrix} Matrix
 * @typedef {{ vertices: WebGLVertexArrayObject, corners: number, colour: number[], alphaCutoff: number,
 *   image: WebGLTexture }} Part
 * @typedef {{ parts: Part[], unbind: Matrix[] }} Body
 * @typedef {{ figure: import("./content.js").Figure, joints: Matrix[] }} Posed its joints are on the stage
 * @typedef {{ toFocus: Matrix, toScreen: Matrix, yaw: number, reach: number, cell: number, corners: number[][],
 *   marks: boolean }} Shot
 *   `toFocus` takes the stage to the space of `toScreen`, in which the floor's `reach`, `cell` and `corners` are too
 */

export class Renderer {
  /** @type {WeakMap<import("./content.js").Figure, Body>} */
  #bodies = new WeakMap();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.skin = this.#program(SKIN_VERTEX, SKIN_FRAGMENT);
    this.shadow = this.#program(SKIN_VERTEX, SHADOW_FRAGMENT);
    this.floor = this.#program(FLOOR_VERTEX, FLOOR_FRAGMENT);
    this.#texture(UNITS.skinning, gl.NEAREST);
    const depths = this.#texture(UNITS.shadows, gl.LINEAR);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depths, 0);
    this.white = this.#image(new ImageData(new Uint8ClampedArray(4).fill(255), 1));
    /** @type {WeakMap<ImageBitmap, WebGLTexture>} */
    this.textures = new WeakMap();
    gl.vertexAttrib4f(COLOURS_SLOT, 1, 1, 1, 1);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /**
   * @param {import("./content.js").Content} content
   * @param {Posed[]} cast
   * @param {Shot} shot
   */
  draw(content, cast, { toFocus, toScreen, yaw, reach, cell, corners, marks }) {
    const { gl } = this;
    // The sun stays over the viewer's shoulder, so that the side in view is lit.
    const fromSun = orbit(yaw - 0.7, 1.0, 0);
    const toSun = multiply(compose([[0, 0, 0], [0, 0, 0, 1], [0.45, 0.45, -0.15]]), fromSun);
    this.#target(this.shadowTarget, SHADOW_PIXELS, SHADOW_PIXELS);
    this.#use(this.shadow, { toScreen: toSun });
    for (const posed of cast) this.#drawParts(this.#pose(content, posed, toFocus), this.shadow);

    this.#target(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    const ground = { corners: corners.flat(), cornerCount: [corners.length] };
    for (const posed of cast) {
      // The soles of a bare skeleton's stand-in are made up.
      const markedDepth = [marks && posed.figure.hasSkin ? MARKED_DEPTH : 1e9];
      this.#use(this.skin, { toScreen, toSun, sun: [fromSun[2], fromSun[6], fromSun[10]], markedDepth, ...ground });
      this.#drawParts(this.#pose(content, posed, toFocus), this.skin);
    }
    const origin = [toFocus[12] % cell, toFocus[13], toFocus[14] % cell];
    const fill = [corners.length > 2 || corners[0][1] !== corners[1][1] ? 0.45 : 0];
    this.#use(this.floor, { toScreen, toSun, origin, reach: [reach], cell: [cell], fill, ...ground });
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 2 * corners.length);
  }

  /**
   * Fills the skinning texture.
   * @param {import("./content.js").Content} content
   * @param {Posed} posed
   * @param {Matrix} toFocus
   * @returns {Body}
   */
  #pose(content, { figure, joints }, toFocus) {
    const { gl } = this;
    const body = this.#bodies.get(figure) ?? this.#upload(content, figure);
    const rows = Math.ceil(joints.length / JOINTS_A_ROW);
    const skinning = new Float32Array(16 * JOINTS_A_ROW * rows);
    joints.forEach((joint, n) => skinning.set(multiply(toFocus, multiply(joint, body.unbind[n])), 16 * n));
    // A matrix has a corner to spare, which tells the shader of a sword or a cape.
    figure.accessories?.forEach((isAccessory, n) => (skinning[16 * n + 3] = Number(isAccessory)));
    gl.activeTexture(gl.TEXTURE0 + UNITS.skinning);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 4 * JOINTS_A_ROW, rows, 0, gl.RGBA, gl.FLOAT, skinning);
    return body;
  }

  /**
   * @param {Body} body
   * @param {WebGLProgram} program
   */
  #drawParts({ parts }, program) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + UNITS.image);
    for (const { vertices, corners, colour, alphaCutoff, image } of parts) {
      this.#use(program, { colour, alphaCutoff: [alphaCutoff] });
      gl.bindTexture(gl.TEXTURE_2D, image);
      gl.bindVertexArray(vertices);
      gl.drawElements(gl.TRIANGLES, corners, gl.UNSIGNED_INT, 0);
    }
  }

  /**
   * @param {WebGLFramebuffer | null} target
   * @param {number} width
   * @param {number} height
   */
  #target(target, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * @param {WebGLProgram} program
   * @param {Record<string, number[]>} uniforms each a number, a vector or a matrix, but for the list of corners
   */
  #use(program, uniforms) {
    const { gl } = this;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const place = gl.getUniformLocation(program, name);
      if (name === "corners") gl.uniform2fv(place, value);
      else if (value.length === 16) gl.uniformMatrix4fv(place, false, value);
      else if (value.length === 4) gl.uniform4fv(place, value);
      else if (value.length === 3) gl.uniform3fv(place, value);
      else gl.uniform1fv(place, value);
    }
  }

  /**
   * @param {import("./content.js").Content} content
   * @param {import("./content.js").Figure} figure
   * @returns {Body}
   */
  #upload(content, figure) {
    const { gl } = this;
    const parts = figure.meshes.map((mesh) => {
      const vertices = gl.createVertexArray();
      gl.bindVertexArray(vertices);
      [mesh.positions, mesh.normals, mesh.joints, mesh.weights, mesh.uvs, mesh.colours].forEach((list, slot) => {
        if (!list) return;
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(content.numbers(list)), gl.STATIC_DRAW);
        gl.enableVertexAttribArray(slot);
        gl.vertexAttribPointer(slot, list.width, gl.FLOAT, false, 0, 0);
      });
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(content.numbers(mesh.triangles)), gl.STATIC_DRAW);
      const bitmap = content.images[mesh.image ?? -1];
      if (bitmap && !this.textures.has(bitmap)) this.textures.set(bitmap, this.#image(bitmap));
      const image = (bitmap && this.textures.get(bitmap)) ?? this.white;
      return { vertices, corners: 3 * mesh.triangles.count, colour: mesh.colour, alphaCutoff: mesh.alphaCutoff, image };
    });
    const body = { parts, unbind: figure.bind.map(composeInverse) };
    this.#bodies.set(figure, body);
    return body;
  }

  /**
   * @param {TexImageSource} source
   * @returns {WebGLTexture}
   */
  #image(source) {
    const { gl } = this;
    const texture = this.#texture(UNITS.image, gl.LINEAR);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, source);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    return texture;
  }

  /**
   * @param {number} unit
   * @param {number} filter
   * @returns {WebGLTexture} bound to that unit
   */
  #texture(unit, filter) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
    return texture;
  }

  /**
   * @param {string} vertex
   * @param {string} fragment
   * @returns {WebGLProgram}
   */
  #program(vertex, fragment) {
    const { gl } = this;
    const program = gl.createProgram();
    [vertex, fragment].forEach((source, n) => {
      const shader = gl.createShader(n ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
      if (!shader) return;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
    gl.useProgram(program);
    Object.entries(UNITS).forEach(([name, unit]) => gl.uniform1i(gl.getUniformLocation(program, name), unit));
    return program;
  }
}
