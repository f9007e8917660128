import { expect, it } from "vitest";
import { graphOf } from "../../test-support.ts";

const controller = (name, actions, more = "") =>
  `class ${name}Controller < ActionController::Base\n${more}\n${actions.map((one) => `def ${one}; end`).join("\n")}\nend`;

it("leads Rails's routes to their controllers, filters and views", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "config/routes.rb": `Rails.application.routes.draw do
  root "orders#index"
  get "/tea(/:kind)" => "orders#tea"
  concern(:noted) { resources :notes, only: :create }
  resources :orders, except: :destroy, concerns: :noted do
    post :pay, on: :member
    collection { get "due" }
  end
  namespace :admin do
    resource :shop_setting, only: %i[show]
  end
end`,
    "app/controllers/orders_controller.rb": controller(
      "Orders",
      ["index", "destroy", "pay", "due", "tea", "find"],
      "before_action :find, only: %i[pay show]",
    ),
    "app/controllers/notes_controller.rb": controller("Notes", ["create"]),
    "app/controllers/admin/shop_settings_controller.rb": controller("Admin::ShopSettings", ["show"]),
    "app/views/orders/show.html.erb": "<p>An order</p>",
  });
  expect(surfaces).toEqual([
    "GET /",
    "GET /admin/shop_setting",
    "GET /orders",
    "GET /orders/:id",
    "GET /orders/due",
    "GET /tea",
    "GET /tea/:kind",
    "POST /orders/:id/pay",
    "POST /orders/:order_id/notes",
  ]);
  expect(surfacesLeadingTo("index")).toEqual(["GET /", "GET /orders"]);
  expect(surfacesLeadingTo("find")).toEqual(["GET /orders/:id", "POST /orders/:id/pay"]);
  expect(surfacesLeadingTo("Admin::ShopSettingsController#show")).toEqual(["GET /admin/shop_setting"]);
});

it("follows the Ruby of a view to helpers and to what its controller loaded", async () => {
  const { surfacesLeadingTo } = await graphOf({
    "config/routes.rb": "Rails.application.routes.draw { resources :orders }",
    "app/controllers/orders_controller.rb": controller("Orders", ["index"], "def show = @order = Order.find(1)"),
    "app/models/order.rb": "class Order < ApplicationRecord\n def total; end\nend",
    "app/helpers/money_helper.rb": "module MoneyHelper\n def money(cents); end\nend",
    "app/views/orders/show.html.erb":
      '<%# total %><% # a note %><% if @order.total %><%= render partial: "sum" %><% end %>',
    "app/views/orders/_sum.html.erb": "<b><%= money 1 -%></b>",
  });
  expect(surfacesLeadingTo("total")).toEqual(["GET /orders/:id"]);
  expect(surfacesLeadingTo("money")).toEqual(["GET /orders/:id"]);
});

it("finds Sinatra's routes, Rake's tasks and Thor's commands", async () => {
  const { surfaces, surfacesLeadingTo } = await graphOf({
    "config.ru": 'map("/shop") { run Web }',
    "work.rb": "module Work\n def self.run; end\nend",
    "web.rb": `class Web < Sinatra::Base
  helpers { def work = Work.run }
  get("/idle") { "" }
  namespace "/v1" do
    post("/orders/:id") { work }
  end
end`,
    Rakefile: "namespace :db do\n task(load: :environment) { Work.run }\nend",
    "cli.rb": 'class Cli < Thor\n desc "export FILE", "Writes it"\n def export(file) = Work.run\nend',
  });
  expect(surfacesLeadingTo("Work.run")).toEqual(["POST /shop/v1/orders/:id", "export", "rake db:load"]);
  expect(surfaces).toContain("GET /shop/idle");
});
