import { describe, expect, it } from "vitest";
import { graphOf } from "../test-support.ts";

describe("Ruby's calls", () => {
  it("follow nested constants, mixins, reopened classes and instance variables", async () => {
    const { callers } = await graphOf({
      "lib/shop/cart.rb": "class Shop::Cart\n include Taxed\n def total; end\n def self.total; end\nend",
      "lib/more.rb":
        "module Shop\n class Cart\n def twice = total * 2\n class << self\n def all = total\n end\n end\nend",
      "lib/taxed.rb": "module Taxed\n def tax; end\nend",
      "lib/cart.rb": "class Cart\n def total; end\nend",
      "lib/till.rb": `module Shop
  class Till < Library::Base
    attr_reader :cart
    def initialize(cart) = @cart = cart
    def self.open = new(Cart.new)
    def pay = cart.total + @cart.tax
    def outer = ::Cart.new.total
    def untold(thing) = thing.total
    def local
      pay = 1
      pay
    end
  end
end`,
    });
    expect(callers("lib/shop/cart.rb:3")).toEqual(["Cart.twice", "Till.pay"]);
    expect(callers("lib/shop/cart.rb:4")).toEqual(["Cart.all"]);
    expect(callers("lib/cart.rb:total")).toEqual(["Till.outer"]);
    expect(callers("tax")).toEqual(["Till.pay"]);
    expect(callers("pay")).toEqual([]);
  });

  it("know Active Record's finders, scopes, associations and callbacks, and jobs", async () => {
    const { callers } = await graphOf({
      "order.rb": `class Order < ApplicationRecord
  has_many :line_items
  scope :paid, -> { where(paid: true) }
  before_save :stamp
  def stamp; end
  def sum = line_items.map(&:price)
end`,
      "line_item.rb":
        "class LineItem < ApplicationRecord\n belongs_to :order\n def price; end\n def all = order.sum\nend",
      "job.rb": `class BillJob < ApplicationJob
  def perform = Order.where(due: true).paid.find_each { |order| order.sum }
  def self.plan = BillJob.perform_later
end`,
    });
    expect(callers("price")).toEqual(["Order.sum"]);
    expect(callers("sum")).toEqual(["BillJob.perform", "LineItem.all"]);
    expect(callers("paid")).toEqual(["BillJob.perform"]);
    expect(callers("stamp")).toEqual(["Order"]);
    expect(callers("perform")).toEqual(["BillJob.plan"]);
  });
});
