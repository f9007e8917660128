version: 1
compose: true
mocks:
  login.example:
    - oidc: {}
users:
  ada:
    - visit: /
    - click: Sign in
    - click: Continue as ada
workflows:
  - name: a dish is promised and confirmed by mail
    as: ada
    steps:
      - { fill: Dish, value: Lentil soup }
      - click: Bring it
      - { mail: ada@example.com, follow: true }
      - expect: { text: "Lentil soup, from ada@example.com" }
