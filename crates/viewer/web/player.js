// The playhead. It asks for a drawing when something has changed, and is idle otherwise.

export class Player {
  time = 0;
  speed = 1;
  isPlaying = false;
  #isWaiting = false;
  /** @type {number | null} */
  #lastMs = null;

  /**
   * @param {import("./content.js").Clip} clip
   * @param {() => void} draw
   */
  constructor(clip, draw) {
    this.clip = clip;
    this.draw = draw;
  }

  /** @returns {number} the nearest frame */
  get frame() {
    return Math.round(this.time * this.clip.report.fps);
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    this.seek(this.frame);
    this.isPlaying = isPlaying && this.clip.report.frames > 1;
  }

  /**
   * Stops on a frame.
   * @param {number} frame
   */
  seek(frame) {
    const { frames, fps } = this.clip.report;
    this.time = Math.max(0, Math.min(Math.round(frame), frames - 1)) / fps;
    this.isPlaying = false;
    this.#lastMs = null;
    this.refresh();
  }

  refresh() {
    if (!this.#isWaiting) requestAnimationFrame((nowMs) => this.#tick(nowMs));
    this.#isWaiting = true;
  }

  /** @param {number} nowMs */
  #tick(nowMs) {
    this.#isWaiting = false;
    if (this.isPlaying) {
      // A page that was out of sight goes on from where it was.
      const elapsed = Math.min((nowMs - (this.#lastMs ?? nowMs)) / 1000, 0.25);
      this.time = (this.time + elapsed * this.speed) % this.clip.report.duration_s;
      this.#lastMs = nowMs;
      this.refresh();
    }
    this.draw();
  }
}
