import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default [
  js.configs.recommended,
  ...ts.configs.strict,
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["tests/corpus/**"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    // Names and messages come from files, and must stay text.
    files: ["server/web/page/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
];
