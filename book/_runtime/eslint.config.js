import js from "@eslint/js";
import globals from "globals";

// Paths are relative to the top of the repository, from which ESLint is run.
export default [
  { ignores: [".*/", "_build/", "build/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, MathJax: "readonly" } },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  { files: ["book/_runtime/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["book/_static/page/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "What a reader types or prints must stay text. Build elements with `make`.",
        })),
      ],
    },
  },
];
