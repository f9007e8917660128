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

timeouts: { step: 3s, shrink: 8s, explore: 0 }

mocks:
  api.payments.example:
    - when: POST /v1/charges
      reply: { status: 200, json: { id: ch_1, paid: true } }

users:
  fan:
    - visit: /login
    - { fill: Email, value: ada@example.com }
    - { fill: Password, value: front-row }
    - click: Sign in
    - expect: { text: Ada Lovelace }

workflows:
  - name: a fan buys two seats
    as: fan
    steps:
      - visit: /
      - expect: { text: This season }
      - visit: /concerts/night-owls
      - click: Add a seat
      - expect: { text: "2 seats for $64.00" }
      - { fill: Note for the door, value: Arriving late }
      - click: Hold seats
      - click: Pay now
      - expect: { text: "Paid $64.00" }

  - name: a paid booking is on the guest list
    as: fan
    steps:
      - request: GET /api/concerts
        expect: { status: 200 }
      - request: GET /api/session
        save: { csrf: json.csrfToken }
      - request: POST /api/bookings
        headers: { x-csrf-token: "${csrf}" }
        json: { concert: paper-moons, seats: 3, note: Near the aisle, promo: EARLYBIRD, contact: null }
        expect: { status: 201, json: { status: held } }
        save: { booking: json.id }
      - request: POST /api/bookings/${booking}/payment
        headers: { x-csrf-token: "${csrf}" }
        expect: { status: 201, json: { status: paid, totalCents: 6300 } }
      - run: node dist/guest-list.js paper-moons
        expect: { stdout: Ada Lovelace x3 }

  - name: paying twice at once charges once
    as: fan
    steps:
      - request: GET /api/session
        save: { csrf: json.csrfToken }
      - request: GET /api/concerts/night-owls/seats
        expect: { json: { seatsLeft: 120 } }
      - request: POST /api/bookings
        headers: { x-csrf-token: "${csrf}" }
        json:
          {
            concert: night-owls,
            seats: 2,
            note: A present,
            contact: { name: Mary Somerville, email: mary@example.com },
          }
        expect: { status: 201 }
        save: { booking: json.id }
      - parallel:
          - request: POST /api/bookings/${booking}/payment
            headers: { x-csrf-token: "${csrf}" }
          - request: POST /api/bookings/${booking}/payment
            headers: { x-csrf-token: "${csrf}" }
        expect: { statuses: [201, 409] }
      - request: GET /api/bookings/${booking}
        expect: { json: { status: paid } }

  - name: cancelled seats go back on sale
    as: fan
    steps:
      - request: GET /api/session
        save: { csrf: json.csrfToken }
      - request: POST /api/bookings
        headers: { x-csrf-token: "${csrf}" }
        json: { concert: mira-vale, seats: 2, note: The last two }
        expect: { status: 201 }
        save: { booking: json.id }
      - request: POST /api/waitlist
        headers: { x-csrf-token: "${csrf}" }
        json: { concert: mira-vale, contact: null }
        expect: { status: 201, json: { contact: { name: Ada Lovelace } } }
      - request: DELETE /api/bookings/${booking}
        headers: { x-csrf-token: "${csrf}" }
        expect: { status: 200, json: { status: cancelled } }
      - request: GET /api/concerts/mira-vale/seats
        expect: { json: { seatsLeft: 2 } }

  - name: only a real promo code is accepted
    steps:
      - request: GET /api/concerts
        expect: { status: 200 }
      - request: GET /api/promos?code=EARLY
        expect: { status: 404 }
      - request: GET /api/session
        expect: { json: { customerId: null } }
      - request: GET /api/promos?code=LATEBIRD
        expect: { status: 404 }
      - request: GET /api/promos?code=FREESEATS
        expect: { status: 404 }
      - request: GET /api/promos?code=EARLYBIRD
        expect: { status: 200, json: { percentOff: 25 } }
