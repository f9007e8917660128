import { DomUtils, parseDocument } from "htmlparser2";

type Nodes = ReturnType<typeof parseDocument>["children"];

export interface Xml {
  all(tag: string): Xml[];
  /** Of the first such element. */
  text(tag: string): string | undefined;
}

function xmlOf(nodes: Nodes): Xml {
  const find = (tag: string, limit?: number) => DomUtils.getElementsByTagName(tag, nodes, true, limit);
  return {
    all: (tag) => find(tag).map(({ children }) => xmlOf(children)),
    text: (tag) => find(tag, 1).map(DomUtils.textContent)[0],
  };
}

export const parseXml = (bytes: Buffer): Xml => xmlOf(parseDocument(bytes.toString(), { xmlMode: true }).children);
