import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["crates/surefoot-web/npm/generated", "crates/surefoot-web/npm/types"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["xtask/**"], languageOptions: { globals: globals.node } },
  { files: ["crates/**", "**/*.test.js", "**/browser.js"], languageOptions: { globals: globals.browser } },
  // Names from files must stay text.
  { files: ["crates/**"], rules: { "no-restricted-properties": ["error", { property: "innerHTML" }] } },
];
