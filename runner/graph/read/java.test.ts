import { describe, expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

describe("Java's calls", () => {
  it("follow imports, declared types, lambdas and interfaces", async () => {
    const { callers } = await graphOf({
      "a/Priced.java": "package a; public interface Priced { int total(); }",
      "a/Cart.java": `package a;
public class Cart implements Priced { int total; public int total() { return total; } public static Cart empty() {} }`,
      "a/Carts.java": "package a; public interface Carts extends JpaRepository<Cart, Long> {}",
      "b/Decoy.java": "package b; class Decoy { int total() {} }",
      "b/Till.java": `package b;
import a.*;
import static a.Cart.empty;
class Till extends LibraryBase {
  private Carts carts;
  void dispatched(Priced priced) { priced.total(); }
  void imported() { var cart = empty(); cart.total(); }
  void streamed(java.util.List<Cart> all) { all.stream().map(one -> one.total()); }
  void named(java.util.List<Cart> all) { all.forEach(Cart::total); }
  void stored() { carts.findById(1).orElseThrow().total(); }
  void field(Cart cart) { int total = cart.total; }
}`,
    });
    expect(callers("a/Cart.java:total")).toContain("Till.field");
    expect(callers("Priced.total")).toEqual(["Till.dispatched"]);
    expect(callers("Cart.total")).toEqual([
      "Cart.total",
      "Till.dispatched",
      "Till.field",
      "Till.imported",
      "Till.named",
      "Till.stored",
      "Till.streamed",
    ]);
    expect(callers("Decoy.total")).toEqual([]);
  });

  it("tell overloads apart, inherited ones too, and a method from a field", async () => {
    const { callers } = await graphOf({
      "Base.java": "class Base {\n void add(int count) {}\n}",
      "Cart.java": `class Cart extends Base {
  void add(String name) {}
  void add(Cart other) {}
  int size;
  int size() { return 0; }
  void byName() { add("tea"); }
  void byCart() { add(new Cart()); }
  void byCount() { int size = size(); add(2); }
  int read() { return size; }
}`,
    });
    const lines = ["Base.java:2", "Cart.java:2", "Cart.java:3", "Cart.java:4", "Cart.java:5"];
    expect(lines.map(callers)).toEqual([
      ["Cart.byCount"],
      ["Cart.byName"],
      ["Cart.byCart"],
      ["Cart.read"],
      ["Cart.byCount"],
    ]);
  });

  it("stay in their own service when two have the same package", async () => {
    const service = (name) => ({
      [`${name}/src/app/Store.java`]: "package app; class Store {\n void load() {}\n}",
      [`${name}/src/app/Web.java`]: `package app; class Web { void ${name}(Store store) { store.load(); } }`,
    });
    const { callers } = await graphOf({ ...service("orders"), ...service("prices") });
    expect(callers("orders/src/app/Store.java:load")).toEqual(["Web.orders"]);
  });
});
