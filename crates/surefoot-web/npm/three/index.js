// Surefoot for three.js and three-vrm.

export { Animator } from "./animator.js";
export { retargetClip } from "./clip.js";
