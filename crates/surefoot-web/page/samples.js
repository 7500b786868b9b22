// The built-in walk, mannequin and set of moves. The bundler puts their bytes in the page.

import set from "../../surefoot/assets/mannequin.moves";
import mannequin from "../../surefoot/assets/stout.glb";
import walk from "../../surefoot/assets/walk.bvh";
import { entryOf } from "./roles.js";

export const SAMPLES = {
  walk: entryOf(new File([walk], "walk.bvh"), 0),
  mannequin: entryOf(new File([mannequin], "stout.glb"), 0),
  set: entryOf(new File([set], "mannequin.moves"), 0),
};
