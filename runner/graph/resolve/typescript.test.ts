import { describe, expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

const shop = `
  export class Cart { total() { return 1; } }
  export class Order { total() { return 2; } }
`;
const withShop = (code, more = {}) =>
  graphOf({ "shop.ts": shop, "main.tsx": `import { Cart, Order } from "./shop";\n${code}`, ...more });

describe("of two methods with one name, the right one is found", () => {
  it.each(
    Object.entries({
      "by a declared type": `function use(cart: Cart | undefined) { cart?.total(); }`,
      "by an inferred result": `const load = async () => new Cart(); async function use() { (await load()).total(); }`,
      "by a parameter property": `class Page { constructor(private cart: Cart) {} } function use(p: Page) { p.cart.total(); }`,
      "by a getter": `class Page { get cart() { return new Cart(); } } function use(p: Page) { p.cart.total(); }`,
      "by inheritance": `class Gift extends Cart {} function use(gift: Gift) { gift.total(); }`,
      "by destructuring": `function use({ carts: [first] }: { carts: Cart[]; order: Order }) { first.total(); }`,
      "in a map's values": `function use(all: Map<string, Cart>) { for (const [, cart] of all) cart.total(); }`,
      "in a list's callback": `function use(all: Cart[]) { all.filter(Boolean).map((cart) => cart.total()); }`,
      "by a type argument": `class Box<T> { take(): T {} } function use(box: Box<Cart>) { box.take().total(); }`,
      "by a type argument that is inferred": `class Box<T> {} function open<T>(box: Box<T>): T {}
        function use(box: Box<Cart>) { open(box).total(); }`,
      "by a class as an argument": `function make<T>(type: new () => T): T {}
        function other() { make(Order); } function use() { make(Cart).total(); }`,
      "by a mapped type": `type Open<T> = { -readonly [K in keyof T]: T[K] };
        function use(state: Open<{ cart: Cart; order: Order }>) { state.cart.total(); }`,
      "by a rest parameter": `function on(path: string, ...all: ((cart: Cart) => void)[]) {}
        function use() { on("/", () => {}, (cart) => cart.total()); }`,
      "by the signature that takes as many arguments": `interface On {
          (a: (order: Order) => void): void; (a: 1): void; (a: 2): void; (a: 3): void;
          (...all: [path: string, handler: (cart: Cart) => void]): void }
        function use(on: On) { on("/", (cart) => cart.total()); }`,
      "by an overload": `function load(id: string): Cart; function load(id: unknown): any {} function use() { load("").total(); }`,
      "by a method's overload": `class Shop { on(handler: (cart: Cart) => void): void; on(...all: any[]) {} }
        function use(shop: Shop) { shop.on((cart) => cart.total()); }`,
      "after instanceof": `function use() { try {} catch (thrown) { if (thrown instanceof Cart) thrown.total(); } }`,
      "through a declared constant": `declare const cart: Cart; function use() { cart.total(); }`,
      "where it is bound": `function use(cart: Cart) { return cart.total.bind(cart); }`,
      "through a ref": `function use() { const cart = useRef<Cart>(null); cart.current.total(); }`,
      "through state": `function use() { const [cart] = useState(() => new Cart()); cart.total(); }`,
      "through a context": `const Shop = React.createContext<{ cart: Cart }>(null);
        function use() { const { cart } = useContext(Shop); cart.total(); }`,
      "through a component's type": `const use: React.FC<{ cart: Cart }> = ({ cart }) => <b>{cart.total()}</b>;`,
      "through a wrapped component's props": `const use = forwardRef<Order, { cart: Cart }>(({ cart }) => cart.total());`,
      "through a callback among props": `const List = (props: { show(cart: Cart): void }) => null;
        const use = () => <List show={(cart) => cart.total()} />;`,
      "through a dependency container": `function use(app) { app.get(Cart).total(); }`,
      "through the window": `declare global { interface Window { cart: Cart } } function use() { window.cart.total(); }`,
      "through a library's type that is added to": `import type { Request } from "express";
        declare module "express" { interface Request { cart: Cart } }
        function use(request: Request) { request.cart.total(); }`,
    }),
  )("%s", async (_, code) => {
    const { callers } = await withShop(code);
    expect([callers("Cart.total"), callers("Order.total")]).toEqual([["use"], []]);
  });

  it("through a class component's props", async () => {
    const { callers } = await withShop(
      `class Page extends React.Component<{ cart: Cart }> { render() { this.props.cart.total(); } }`,
    );
    expect(callers("Cart.total")).toEqual(["Page.render"]);
  });

  it("by a type that a declaration file makes global", async () => {
    const { callers } = await withShop(`function use(state: State) { state.cart.total(); }`, {
      "state.d.ts": `type State = { cart: import("./shop").Cart };`,
    });
    expect(callers("Cart.total")).toEqual(["use"]);
  });
});

it("runs a setter where it is assigned to, and no function that the assignment replaces", async () => {
  const { callers } = await graphOf({
    "a.ts": `class Cart { pay() {}
      get size() {}
      set size(count) {} }
      function read(cart: Cart) { return cart.size; }
      function write(cart: Cart) { cart.size = 1; cart.pay = null; }`,
  });
  expect([callers("a.ts:2"), callers("a.ts:3"), callers("pay")]).toEqual([["read"], ["write"], []]);
});

it("guesses nothing from a name alone", async () => {
  const { callers } = await withShop(
    `import { pay } from "stripe"; function use(x: any) { x.total(); pay().total(); }`,
  );
  expect([callers("Cart.total"), callers("Order.total")]).toEqual([[], []]);
});

describe("a call through a type reaches what implements it", () => {
  it.each(
    Object.entries({
      "a class": `class Card implements Payer { pay() {} }`,
      "a subclass": `abstract class Base implements Payer {} class Card extends Base { pay() {} }`,
      "a literal of that type": `const card: Payer = { pay() {} };`,
      "a literal that is returned": `const card = (): Payer => ({ pay: () => {} });`,
      "a literal that is passed": `use({ pay: () => {} });`,
      "a literal that is passed for a bounded type": `const add = <T extends Payer>(one: T) => one; add({ pay() {} });`,
    }),
  )("%s", async (_, code) => {
    const types = `type Pay = () => void; interface Payer { pay: Pay } function use(payer: Payer) { payer.pay(); }`;
    const { callers } = await graphOf({ "a.ts": `${types}\n${code}` });
    expect(callers("a.ts:2")).toContain("use");
  });

  it("but a call of one literal does not reach another of that bound", async () => {
    const { callers } = await graphOf({
      "a.ts": `interface Payer { pay(): void } const add = <T extends Payer>(one: T): T => one;
        const card = add({ pay() {} });
        const cash = add({ pay() {} });
        function use() { card.pay(); }`,
    });
    expect([callers("a.ts:2").includes("use"), callers("a.ts:3")]).toEqual([true, []]);
  });

  it("but a call of one class does not reach its sibling", async () => {
    const { callers } = await graphOf({
      "a.ts": `interface Payer { pay(): void }
        class Card implements Payer { pay() {} }
        class Cash implements Payer { pay() {} }
        function use(card: Card) { card.pay(); }`,
    });
    expect([callers("Card.pay"), callers("Cash.pay")]).toEqual([["use"], []]);
  });
});

it("takes a member that a type lacks from its subtypes", async () => {
  const { callers } = await graphOf({
    "a.ts": `class Shape { isRound(): this is Circle {} }
      class Circle extends Shape { radius() {} }
      class Wheel extends Error { radius() {} }
      function use(shape: Shape) { if (shape.isRound()) shape.radius(); }`,
  });
  expect([callers("Circle.radius"), callers("Wheel.radius")]).toEqual([["use"], []]);
});

it("renders the component that memo wraps, and does not take its comparison for it", async () => {
  const { callers } = await graphOf({
    "a.tsx": `const Row = () => null; const same = () => true;
      const Fast = memo(Row, same);
      const Table = () => <Fast />;`,
  });
  expect([callers("Row"), callers("same")]).toEqual([["Fast", "Table"], ["Fast"]]);
});

describe("what the grammar misreads costs nothing after it", () => {
  it.each([
    "interface On {\n  <A>(a: A): Box<A>\n  <A, B>(a: A, b: B): Box<B>\n  <A = 1>(): [A]\n}",
    'export type * from "./shop"',
    'const real = await load<typeof import("./shop")>()',
    "interface Sink<in T, out U> { put(one: T): U }",
  ])("%s", async (code) => {
    const { callers } = await graphOf({
      "a.ts": `${code}\nexport const same = <T = 1,>(one: T): T => one\nfunction use() { return !same<2>(2) }`,
    });
    expect(callers("same")).toEqual(["use"]);
  });
});

it.each([
  "type A = B; type B = A | A[]; function loop(a: A) { a.b.c(); a[0].d(); }",
  "class A extends B {} class B extends A { x = this.y; y = this.x; } new A().x.z();",
  "function grow<T>(one: T): Box<Box<T>> { return grow(grow(one)); } class Box<T> { v: Box<T[]> } grow(1).v.v.v.w();",
  "function f(...all) { return f(all, ...all); } f()[0][0].g();",
  "let a = useRef(a); a = useRef(a.current); a.current.current.b(); let s = useState(s); s[0][0].t();",
  "const a = { ...b }, b = { ...a }; a.c(); module.exports = module.exports; exports.d();",
  "type M<T> = { [K in keyof M<T>]: 1 }; function loop(m: M<1>) { m.a(); }",
])("comes to an end with what is made from itself: %s", async (code) => {
  const { callers } = await withShop(`${code}\nfunction use(cart: Cart) { cart.total(); }`);
  expect(callers("Cart.total")).toEqual(["use"]);
});
