import { Document, visit } from "yaml";

/** In a block, the library loses spaces on a text's first lines, and our reader takes no-break spaces for indentation. */
const needsQuotes = /\u00A0|^\s[\s\S]*\n|^\n/;

/** YAML that `parseYamlFile` reads back as the same value, with no aliases and no folded lines. */
export function yamlText(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === "string" && needsQuotes.test(scalar.value)) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}
