version: 1

services:
  web:
    install: npm ci
    build: npm run build
    start: npm start
    ready: /healthz
    seed: npm run seed
    env:
      PAYMENTS_KEY: not-a-real-key

# This example shows declared workflows. Without this line, the explorers run after them.
timeouts: { explore: 0 }

mocks:
  api.payments.example:
    - when: POST /v1/charges
      reply: { status: 200, json: { id: ch_1, paid: true } }

users:
  customer:
    - visit: /login
    - { fill: Email, value: ada@example.com }
    - { fill: Password, value: walnut-and-oak }
    - click: Sign in
    - expect: { text: Ada Lovelace }

workflows:
  - name: changing the address keeps the cart
    as: customer
    steps:
      - visit: /
      - click: Add to cart
      - click: Go to checkout
      - click: Change address
      - { fill: Address, value: 12 Elm Street }
      - click: Save address
      - expect: { text: 12 Elm Street }
      - expect: { text: 1 item }

  - name: a customer buys two lamps
    as: customer
    steps:
      - visit: /
      - { fill: Search, value: lamp }
      - expect: { noText: Fen Armchair }
      - click: { role: link, name: Heron Floor Lamp }
      - { select: Quantity, value: "2" }
      - click: Add to cart
      - expect: { text: 2 items }
      - click: Go to checkout
      - check: Take the packaging away
      - click: Place order
      - expect: { url: /orders/ }
      - expect: { text: "Paid $378.00" }

  - name: an order placed through the API can be exported
    as: customer
    steps:
      - request: POST /api/cart/items
        json: { productId: tarn-table, quantity: 1 }
        expect: { status: 200, json: { count: 1 } }
      - request: POST /api/orders
        json: { note: Ring twice }
        expect: { status: 201, json: { paid: true, totalCents: 94000 } }
        save: { order: json.id }
      - request: GET /api/orders/${order}
        expect: { status: 200, json: { note: Ring twice } }
      - run: node bin/export.js ${order}
        expect: { exitCode: 0, stdout: Tarn Dining Table }
