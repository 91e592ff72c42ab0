// Run from the repository's root, so that it covers the scripts under tests/ too.
import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["ui/dist", "ui/src/generated.ts"]),
  js.configs.recommended,
  { files: ["**/*.{js,mjs,cjs}"], languageOptions: { globals: globals.node } },
  {
    files: ["ui/src/**/*.{ts,svelte}"],
    extends: [ts.configs.strictTypeChecked, svelte.configs.recommended],
    languageOptions: {
      globals: globals.browser,
      parserOptions: {
        parser: ts.parser,
        projectService: true,
        tsconfigRootDir: import.meta.dirname,
        extraFileExtensions: [".svelte"],
      },
    },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      // It takes every {@render} for a misuse of void.
      "@typescript-eslint/no-confusing-void-expression": "off",
      // It takes $bindable() for a default value.
      "@typescript-eslint/no-useless-default-assignment": "off",
    },
  },
  // Unit tests are outside tsconfig.json, so that they may pass partial data.
  { files: ["ui/src/**/*.test.ts"], extends: [ts.configs.disableTypeChecked] },
  {
    files: ["tests/**/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    // ESLint cannot see the types of a component's props, and takes them for `any`.
    // svelte-check can, and checks them strictly.
    files: ["ui/src/**/*.svelte"],
    rules: Object.fromEntries(
      ["argument", "assignment", "call", "member-access", "return"].map((use) => [
        `@typescript-eslint/no-unsafe-${use}`,
        "off",
      ]),
    ),
  },
);
