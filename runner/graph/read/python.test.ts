import { describe, expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

const decoy = "class Decoy:\n    def total(self): pass\n    def save(self): pass\n";

describe("Python's calls", () => {
  it("follow absolute, relative, aliased and starred imports", async () => {
    const { callers } = await graphOf({
      "src/shop/__init__.py": "from shop import prices\nfrom .prices import *",
      "src/shop/prices.py": "def net(): pass",
      "src/shop/cart.py": "from .prices import net as n\ndef relative(): n()",
      "src/shop/web/views.py": "from .. import prices\ndef above(): prices.net()",
      "main.py": `
import shop.prices
from shop import net, prices
def dotted(): shop.prices.net()
def starred(): net()
def module(): prices.net()
def hidden(net): net()`,
      "other.py": "from library import net\ndef outside(): net()",
    });
    expect(callers("net")).toEqual(["above", "dotted", "module", "relative", "starred"]);
  });

  it("know a receiver by its annotation, its constructor or what its callers pass", async () => {
    const { callers } = await graphOf({
      "app.py": `${decoy}
class Cart:
    def total(self): pass
class Checkout:
    def __init__(self, cart): self.cart = cart
    def pay(self): self.cart.total()
    def bare(self): total()
    def total(self): pass
def wire(): Checkout(cart=Cart())
def typed(carts: "Cart", more: list[Cart] | None): [one.total() for one in more]
def keyed(carts: dict[str, Cart], key): carts[key].total()
def entered():
    with Cart() as cart: cart.total()
def untold(thing): thing.total()`,
    });
    expect(callers("Cart.total")).toEqual(["Checkout.pay", "entered", "keyed", "typed"]);
    expect([...callers("Decoy.total"), ...callers("Checkout.total")]).toEqual([]);
  });

  it("reach overrides, properties, tables of functions and what an ORM returns", async () => {
    const { callers } = await graphOf({
      "app.py": `from django.db import models
${decoy}
class Order(models.Model):
    def save(self): pass
    @property
    def label(self): pass
    @classmethod
    def check(cls): pass
    def run(self): self.check()
class Rush(Order):
    @classmethod
    def check(cls): pass
    def save(self): super().save()
def refund(): pass
ACTIONS = {"refund": refund}
def act(name): ACTIONS.get(name)()
def first(): Order.objects.filter(paid=True).first().save()
def listed():
    for order in Order.objects.all(): print(order.label)`,
    });
    expect(callers("Order.save")).toEqual(["Rush.save", "first"]);
    expect(callers("Rush.check")).toEqual(["Order.run"]);
    expect(callers("Order.label")).toEqual(["listed"]);
    expect(callers("refund")).toContain("act");
  });
});
