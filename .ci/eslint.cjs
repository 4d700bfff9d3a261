// The recommended rules, for submissions that Node reads as CommonJS.
const globals = { require: "readonly", console: "readonly", process: "readonly" };
module.exports = [require("@eslint/js").configs.recommended, { languageOptions: { sourceType: "commonjs", globals } }];
