import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([".cache", "dist", "test-results", "**/testdata"]),
  js.configs.recommended,
  {
    // Tests and benchmarks run in Node, and hand some of their functions to a browser.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["web/**/*.ts", "scripts/build/**/*.ts"],
    ignores: ["scripts/build/*.d.ts"], // its paths resolve only where it is shipped
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true, allowAny: false, allowBoolean: false, allowNullish: false, allowRegExp: false }],
    },
  },
);
