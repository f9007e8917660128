import { describe, expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

const store = {
  "go.mod": "module example.test/shop/v2",
  "store/types.go": `package store
type Cart struct{ Lines []Line }
type Line struct{}
type Decoy struct{}
func Open() (int, *Cart, error) { return 0, &Cart{}, nil }
func First[T any](all []T) T { return all[0] }`,
  "store/methods.go": `package store
func (c *Cart) Total() int { return 0 }
func (l Line) Price() int { return 0 }
func (d Decoy) Total(other int) int { return 0 }`,
};
const main = (body) => `package main\nimport "example.test/shop/v2/store"\n${body}`;

describe("Go's calls", () => {
  it("follow packages, results, fields, embedding and generics", async () => {
    const { callers } = await graphOf({
      ...store,
      "main.go": main(`
type Gift struct{ *store.Cart }
func second() { _, store, _ := store.Open(); store.Total() }
func embedded(gift Gift) { gift.Total() }
func asserted(value any) { switch one := value.(type) { case *store.Cart: one.Total() } }
func made() { new(store.Cart).Total(); _ = new("text"); _ = new([]int{1}); _ = new([]int) }
func ranged(cart store.Cart) { for _, line := range cart.Lines { line.Price() } }
func generic(cart store.Cart) { store.First(cart.Lines).Price() }
func grown(line store.Line) { var all []store.Line; all = append(all, line); all[0].Price() }`),
    });
    expect(callers("Cart.Total")).toEqual(["asserted", "embedded", "made", "second"]);
    expect(callers("Line.Price")).toEqual(["generic", "grown", "ranged"]);
    expect(callers("Decoy.Total")).toEqual([]);
  });

  it("reach each type that has an interface's methods", async () => {
    const { callers } = await graphOf({
      ...store,
      "main.go": main("type Sum interface{ Total() int }\nfunc pay(sum Sum) { sum.Total() }"),
    });
    expect(callers("Cart.Total")).toEqual(["pay"]);
    expect(callers("Decoy.Total")).toEqual([]);
  });

  it("find a package whose name is not its folder's", async () => {
    const { callers } = await graphOf({
      "go.mod": "module shop",
      "tax-rules/rules.go": "package tax\nfunc Rate() {}",
      "main.go": 'package main\nimport "shop/tax-rules"\nfunc bill() { tax.Rate() }',
    });
    expect(callers("Rate")).toEqual(["bill"]);
  });
});
