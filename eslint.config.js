import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import svelte from "eslint-plugin-svelte";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target", "gen", "test-results", "ui/dist", "ui/src/lib/backend/wire.ts", "fixtures/app/dist", "fixtures/app/.tactica"]),
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { eqeqeq: "error" } },
  { ignores: ["ui/src/**"], languageOptions: { globals: globals.node } },
  {
    files: ["src-tauri/crates/runtime/probe/**"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "@typescript-eslint/no-require-imports": "off", "@typescript-eslint/no-this-alias": "off" },
  },
  // Browser tests and benchmarks hand functions to the page.
  { files: ["ui/src/**", "tests/**", "scripts/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["ui/src/**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    files: ["ui/src/**/*.ts", "ui/src/**/*.svelte"],
    ignores: ["**/*.test.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["ui/src/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "(^|/)(\\.\\.|lib)/(focus|gui|map)/",
              message: "Only an area's own folder imports it. Add what is needed to `Area`, in mod/areas.ts.",
            },
          ],
        },
      ],
    },
  },
  {
    files: ["ui/src/**/*.svelte"],
    extends: [svelte.configs.recommended],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
);
