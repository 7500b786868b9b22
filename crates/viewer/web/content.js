// What the page holds, and the unpacking of its lists of numbers. `content.rs` and `numbers.rs` write them.

/**
 * @typedef {{ at: number, count: number, width: number, step: number }} Packed
 * @typedef {{ positions: Packed, normals: Packed, joints: Packed, weights: Packed, uvs: Packed | null,
 *   colours: Packed | null, triangles: Packed, colour: number[], alphaCutoff: number, image: number | null }} Mesh
 * @typedef {{ name: string, hasSkin: boolean, parents: (number | null)[], bind: number[][][], bones: [string, string][],
 *   links: [number, number][], accessories: boolean[] | null, meshes: Mesh[] }} Figure
 * @typedef {{ side: number, time: number, end: number, toe: number[], heel: number[] }} Footprint
 * @typedef {{ heading: number, centres: Packed, toes: Packed[], speeds: Packed[], heights: Packed[],
 *   slides: Packed[], inside: Packed[], footprints: Footprint[] }} Traces
 * @typedef {{ figure: number, fps: number, frames: number, toStage: number[][], size: number,
 *   tracks: (Packed[] | null)[], traces: Traces | null }} Act
 * @typedef {{ slide_cm_s: number, worst_slide_cm_s: number, worst_frame: number, sink_cm: number }} FootFigures
 * @typedef {{ under_floor_cm: number, inside_cm: number, under_floor_s: number, inside_s: number }} BodyFigures
 * @typedef {{ reason: string, time_s: number }} Concern
 * @typedef {{ text: string, time: number | null }} Note
 * @typedef {{ name: string, frames: number, fps: number, duration_s: number, looping: boolean, speed_m_s?: number,
 *   losses: { message: string }[], feet?: { stances: number, before: FootFigures, after: FootFigures },
 *   body?: { before: BodyFigures, after: BodyFigures }, concerns?: Concern[] }} Report
 * @typedef {{ side: number, part: "Toes" | "Heel", start: number, end: number }} Contact
 * @typedef {{ side: number, row: "Hands" | "Knees", supports: boolean, start: number, end: number }} Touch
 * @typedef {{ index: number, title: string, report: Report, lossTimes: number[] | null, notes: Note[], contacts: Contact[],
 *   touches: Touch[], ground: number[][] | null, states: [number, string][],
 *   result: Act, before: Act | null, source: Act | null,
 *   partners: { result: Act, before: Act | null }[] }} Clip
 */

/**
 * @param {string} base64
 * @returns {Blob}
 */
function blobOf(base64) {
  return new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
}

export class Content {
  /** @type {WeakMap<Packed, Float64Array>} */
  #unpacked = new WeakMap();

  /**
   * @param {Clip[]} clips
   * @param {string[]} failures the error of each file that gave no clip
   * @param {Figure[]} figures
   * @param {(ImageBitmap | null)[]} images null where the browser can't decode one
   * @param {Uint8Array} bytes
   */
  constructor(clips, failures, figures, images, bytes) {
    this.clips = clips;
    this.failures = failures;
    this.figures = figures;
    this.images = images;
    this.bytes = bytes;
  }

  /**
   * @param {string} json
   * @returns {Promise<Content>}
   */
  static async load(json) {
    /** @type {{ clips: Clip[], failures: string[], figures: Figure[], images: string[], numbers: string }} */
    const { clips, failures, figures, images, numbers } = JSON.parse(json);
    const inflated = new Response(blobOf(numbers).stream().pipeThrough(new DecompressionStream("deflate")));
    const decoding = images.map((image) => createImageBitmap(blobOf(image), { premultiplyAlpha: "none" }).catch(() => null));
    return new Content(clips, failures, figures, await Promise.all(decoding), new Uint8Array(await inflated.arrayBuffer()));
  }

  /**
   * @param {Packed} list
   * @returns {Float64Array} item after item
   */
  numbers(list) {
    const known = this.#unpacked.get(list);
    if (known) return known;
    const values = new Float64Array(list.count * list.width);
    for (let component = 0, at = list.at; component < list.width; component++) {
      for (let item = 0, level = 0, slope = 0; item < list.count; item++) {
        let zigzag = 0;
        for (let place = 1, byte = 128; byte >= 128; place *= 128) {
          byte = this.bytes[at++];
          zigzag += (byte % 128) * place;
        }
        slope += zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
        level += slope;
        values[item * list.width + component] = level * list.step;
      }
    }
    this.#unpacked.set(list, values);
    return values;
  }

  /**
   * @param {Packed} list
   * @param {number} frame it may lie between two, and beyond the ends
   * @returns {number[]}
   */
  at(list, frame) {
    const [values, within] = [this.numbers(list), Math.max(0, Math.min(frame, list.count - 1))];
    const [from, to] = [Math.floor(within) * list.width, Math.ceil(within) * list.width];
    return Array.from({ length: list.width }, (_, n) => values[from + n] + (values[to + n] - values[from + n]) * (within % 1));
  }
}
