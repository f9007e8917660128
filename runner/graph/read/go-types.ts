import { type Definition, type Expression, instanceOf, listOf, memberOf, unknown } from "../facts.ts";
import { each, firstChild, type Reader, type Rules } from "./reader.ts";
import type { Syntax } from "./syntax.ts";

// A type is read as a value that has it. A pointer counts as what it points to.

const plain = /^(string|bool|byte|rune|error|any|u?int\d*|float\d+)$/;

/** A function's value is its first result. The others are members of it, by these names. */
export const resultName = (index: number): string => `result ${index}`;

const typeNameOf = (node: Syntax | undefined): string =>
  /^\W*(?:\w+\.)?([\p{L}\d_]+)/u.exec(node?.text ?? "")?.[1] ?? "";

function readTypeParameters(node: Syntax, reader: Reader): void {
  for (const [index, { name, type }] of declarationsIn(node.field("type_parameters"), reader).entries()) {
    reader.bind(name, { kind: "generic", of: reader.within, index, bound: type });
  }
}

/** `a, b int` is two, and a parameter may have no name. */
function declarationsIn(list: Syntax | undefined, reader: Reader): { name: string; type: Expression }[] {
  return (list?.children ?? []).flatMap((node) => {
    const read = reader.read(node.field("type"));
    const type = node.type.startsWith("variadic") ? listOf(read) : read;
    const names = node.fields("name").map(({ text }) => text);
    return (names.length > 0 ? names : [""]).map((name) => ({ name, type }));
  });
}

/** A function, a method or a signature. */
export function readFunction(node: Syntax, reader: Reader): Definition {
  const definition = reader.define("function", node, node.field("name")?.text);
  const [receiver, result, body] = [node.field("receiver"), node.field("result"), node.field("body")];
  if (receiver) definition.receiver = typeNameOf(receiver.children[0]?.field("type"));
  if (!body) definition.isAbstract = true;
  reader.inside(definition, () => {
    readTypeParameters(node, reader);
    const results =
      result?.type === "parameter_list" ? declarationsIn(result, reader) : [{ name: "", type: reader.read(result) }];
    const [own, parameters] = [declarationsIn(receiver, reader), declarationsIn(node.field("parameters"), reader)];
    // A parameter may have the name of the package that its type is from.
    reader.scope = { parent: reader.scope, within: definition };
    for (const { name, type } of parameters) reader.parameter(name, type);
    for (const { name, type } of [...own, ...results]) if (name) reader.bind(name, type);
    for (const [index, { type }] of results.entries()) {
      if (index > 0 && type.kind !== "unknown") reader.addMember(definition, resultName(index), type);
    }
    const first = results[0]?.type ?? unknown;
    // A library's type does not tell which router or client is returned, while the `return` does.
    if (/\.\w*(Router|RouterGroup|Group|Mux|Engine|Echo|Handler|Command)\b/.test(result?.text ?? ""))
      definition.value = first;
    else reader.declareResult(first);
    reader.read(body);
  });
  return definition;
}

function readFields(struct: Syntax, type: Definition, reader: Reader): void {
  for (const field of struct.children[0]?.children ?? []) {
    const [value, names] = [reader.read(field.field("type")), field.fields("name")];
    for (const { text: name } of names) {
      reader.addMember(type, name, Object.assign(reader.define("variable", field, name), { value }));
    }
    if (names.length > 0) continue;
    type.bases = [...(type.bases ?? []), value];
    reader.addMember(type, typeNameOf(field.field("type")), value);
  }
}

function readType(node: Syntax, reader: Reader): Expression {
  const [name, body] = [node.field("name")?.text, node.field("type") ?? node];
  const isInterface = body.type === "interface_type";
  const type = reader.define(isInterface || node.type === "type_alias" ? "type" : "class", node, name);
  if (name) reader.bind(name, type);
  reader.inside(type, () => {
    readTypeParameters(node, reader);
    if (body.type === "struct_type") readFields(body, type, reader);
    else if (!isInterface) type.value = reader.read(body);
    else {
      type.bases = reader.readAll(body.all("type_elem"));
      for (const method of body.all("method_elem")) {
        reader.addMember(type, method.field("name")?.text ?? "", readFunction(method, reader));
      }
    }
  });
  return instanceOf(type);
}

export const typeRules: Rules = {
  ...each("type_spec type_alias struct_type interface_type", readType),
  ...each("pointer_type parenthesized_type type_elem type_constraint", firstChild),
  ...each("slice_type array_type implicit_length_array_type map_type channel_type", (node, reader) =>
    listOf(reader.read(node.field("element") ?? node.field("value"))),
  ),
  function_type: readFunction,
  type_identifier: (node, reader) => (plain.test(node.text) ? unknown : instanceOf(reader.name(node))),

  qualified_type({ children: [from, name] }, reader) {
    return from && name ? instanceOf(memberOf(reader.name(from), name.text, name.start)) : unknown;
  },

  generic_type(node, reader) {
    const type = reader.read(node.field("type"));
    return type.kind === "instance"
      ? instanceOf(type.of, reader.readAll(node.field("type_arguments")?.children))
      : type;
  },
};
