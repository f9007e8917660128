import { expect, test } from "vitest";
import { outline, scriptsOf } from "./outline.ts";

/** Lines that start with "+" are the ones that count. */
function check(path, marked, prepare = (text) => text) {
  const lines = marked.split("\n");
  const { code } = outline(path, prepare(lines.map((line) => line.slice(1)).join("\n")));
  expect(lines.map((line, index) => `${code.has(index + 1) ? "+" : " "}${line.slice(1)}`).join("\n")).toBe(marked);
}

test("types, comments, blank lines and lone braces are not code", () => {
  check(
    "a.ts",
    ` import type { A } from "a";
 export type B = {
   b: number;
 };

 /**
  * Why.
  */
+export class C {
   field?: string;
+  limit = <number>3;
+  run(
+    a: A,
   ): B {
+    if (a) {
+      return \`one
+        two
       \` as never;
     } else {
+      throw a;
     }
   }
 }
 declare const d: number;`.replace("\n\n", "\n \n"),
  );
});

test("closing tags are not code", () => {
  check("a.jsx", `+const a = (\n+  <p>\n+    Hello\n   </p>\n );`);
});

test("of markup, only scripts are code", () => {
  const markup = ` <p>a()</p>\n <script>\n+  a();\n </script>\n <script type="application/json">\n   {"a": 1}\n </script>`;
  check("a.html", markup, scriptsOf);
});
