openapi: 3.0.3
info: { title: Library, version: "1" }
paths:
  /books:
    get:
      parameters:
        - { name: q, in: query, schema: { type: string } }
        - { name: sort, in: query, schema: { type: string, enum: [title, year, price] } }
        - { name: descending, in: query, schema: { type: boolean } }
        - { name: limit, in: query, schema: { type: integer, minimum: 0, maximum: 100 } }
      responses: { "200": { description: The books } }
    post:
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
      responses:
        "201":
          description: The new book
          links:
            read: { operationId: readBook, parameters: { id: "$response.body#/id" } }
            update: { operationId: updateBook, parameters: { id: "$response.body#/id" } }
            delete: { operationId: deleteBook, parameters: { id: "$response.body#/id" } }
            cite: { operationId: citeBook, parameters: { id: "$response.body#/id" } }
            lend: { operationId: lend, requestBody: { bookId: "$response.body#/id" } }
  /books/{id}:
    parameters: [{ $ref: "#/components/parameters/id" }]
    get: { operationId: readBook, responses: { "200": { description: The book } } }
    delete: { operationId: deleteBook, responses: { "200": { description: Deleted } } }
    patch:
      operationId: updateBook
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                title: { type: string, minLength: 1, maxLength: 120 }
                price: { type: number, minimum: 0 }
      responses: { "200": { description: The book } }
  /books/{id}/citation:
    get:
      operationId: citeBook
      parameters:
        - { $ref: "#/components/parameters/id" }
        - { name: style, in: query, required: true, schema: { type: string, enum: [apa, mla, chicago] } }
      responses: { "200": { description: The citation } }
  /loans:
    post:
      operationId: lend
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [bookId, from, until]
              properties:
                bookId: { type: integer }
                from: { type: string, format: date }
                until: { type: string, format: date }
      responses: { "201": { description: The loan } }
  /quotes:
    post:
      parameters:
        - { name: X-Currency, in: header, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [lines]
              properties:
                lines:
                  type: array
                  items:
                    type: object
                    required: [copies]
                    properties: { copies: { type: integer, minimum: 1 } }
                shipping: { type: string, enum: [post, courier, pickup] }
                gift: { type: boolean }
      responses: { "200": { description: The price } }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: integer } }
  schemas:
    Book:
      type: object
      required: [title, year]
      properties:
        title: { type: string, minLength: 1, maxLength: 120 }
        year: { type: integer, minimum: 1450, maximum: 2100 }
        price: { type: number, minimum: 0 }
        tags: { type: array, items: { type: string } }
        author:
          type: object
          nullable: true
          properties: { name: { type: string } }
