/** A tool's input schema as the fields of a form, and what was typed into them as JSON. */
import { asList, asObject, asText } from "../app/json";
import type { JsonValue } from "../generated";

export interface Parameter {
  name: string;
  description: string;
  required: boolean;
  /** Text is sent as it is typed. Everything else is typed as JSON. */
  isText: boolean;
  isNumber: boolean;
  choices: JsonValue[];
  fallback: string;
}

export function parametersOf(schema: JsonValue | undefined): Parameter[] {
  const { properties, required } = asObject(schema);
  return Object.entries(asObject(properties)).map(([name, value]) => {
    const property = asObject(value);
    const variants = [property, ...asList(property.anyOf).map(asObject)];
    const type = variants.flatMap((it) => it.type ?? []).find((it) => it !== "null");
    return {
      name,
      description: asText(property.description),
      required: asList(required).includes(name),
      isText: type === "string",
      isNumber: type === "number" || type === "integer",
      choices: type === "boolean" ? [true, false] : asList(property.enum),
      fallback: asText(property.default),
    };
  });
}

/** Built as text, so that a number keeps every digit. A field left empty is left out. */
export function argumentsOf(parameters: Parameter[], typed: (string | undefined)[]): string {
  const members = parameters.flatMap(({ name, isText, isNumber, choices }, index) => {
    const text = typed[index];
    if (!text) return [];
    const json = isText && choices.length === 0 ? JSON.stringify(text) : text;
    try {
      JSON.parse(json);
    } catch {
      throw new Error(`“${name}” must be ${isNumber ? "a number, such as 1.5" : "valid JSON"}`);
    }
    return `${JSON.stringify(name)}:${json}`;
  });
  return `{${members.join(",")}}`;
}

/** A tool's result as text: its text blocks, or else the whole of it as JSON. */
export function resultText(result: JsonValue): string {
  const blocks = asList(asObject(result).content).map(asObject);
  if (blocks.length === 0) return JSON.stringify(result, null, 2);
  return blocks
    .map((block) => (block.type === "text" ? asText(block.text) : `[${asText(block.type)}]`))
    .join("\n\n");
}
