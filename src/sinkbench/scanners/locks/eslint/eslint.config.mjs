import typescript from "@typescript-eslint/parser";
import noUnsanitized from "eslint-plugin-no-unsanitized";
import security from "eslint-plugin-security";
import vue from "vue-eslint-parser";

export default [
  { ignores: ["**/*.min.js"] },
  {
    // TypeScript's parser also reads plain JavaScript, in both module and script form.
    files: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"],
    languageOptions: { parser: typescript, parserOptions: { ecmaFeatures: { jsx: true } } },
  },
  { files: ["**/*.vue"], languageOptions: { parser: vue, parserOptions: { parser: typescript } } },
  security.configs.recommended,
  noUnsanitized.configs.recommended,
];
