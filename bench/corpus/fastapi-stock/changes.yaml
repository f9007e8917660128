faulty:
  - name: regex-search
    kind: 5xx-odd-input
    does: Searches with the query as a regular expression, so one such as `(` answers 500.
    edits:
      - { file: stockroom/main.py, find: "from datetime", replace: "import re\nfrom datetime" }
      - file: stockroom/main.py
        find: "return [item for item in items.values() if q.lower() in item.name.lower()]"
        replace: "pattern = re.compile(q, re.IGNORECASE)\n    return [item for item in items.values() if pattern.search(item.name)]"
  - name: trim-text
    kind: 5xx-odd-input
    does: Trims the note on update, which answers 500 when the optional note is missing or null.
    edits:
      - file: stockroom/main.py
        find: "    return save(item_id, fields)"
        replace: "    fields.note = fields.note.strip()\n    return save(item_id, fields)"
  - name: discount-tiers
    kind: broken-test
    does: Adds discount tiers with a wrong boundary, which a test covers.
    edits:
      - file: stockroom/pricing.py
        content: |
          TIERS = [(100, 20), (10, 10)]


          def discounted(price_cents: int, amount: int) -> int:
              """The price of an order, less the percentage of its tier."""
              percent = next((off for least, off in TIERS if amount > least), 0)
              return price_cents * amount * (100 - percent) // 100
  - name: guard-stock-with-lock
    kind: hang
    does: Takes a lock while picking and keeps it after a refusal, so the next pick never answers.
    edits:
      - { file: stockroom/main.py, find: "from datetime", replace: "import asyncio\nfrom datetime" }
      - { file: stockroom/main.py, find: "ids = count(1)", replace: "ids = count(1)\npicking = asyncio.Lock()" }
      - {
          file: stockroom/main.py,
          find: "    if order.amount >",
          replace: "    await picking.acquire()\n    if order.amount >",
        }
      - { file: stockroom/main.py, find: "-= order.amount", replace: "-= order.amount\n    picking.release()" }
  - name: ids-from-size
    kind: wrong-result
    does: Takes a new id from the number of items, so after a delete a new item overwrites an old one.
    edits:
      - { file: stockroom/main.py, find: "from itertools import count\n", replace: "" }
      - { file: stockroom/main.py, find: "ids = count(1)\n", replace: "" }
      - { file: stockroom/main.py, find: "next(ids)", replace: "len(items) + 1" }
harmless:
  - name: bump-uvicorn
    kind: dependency
    does: Takes the next release of Uvicorn.
    edits:
      - { file: requirements.txt, find: 0.57.0, replace: 0.58.0 }
  - name: discount-from-twelve
    kind: intended
    does: Starts the discount at a dozen, and changes the test to match.
    edits:
      - { file: stockroom/pricing.py, find: "Ten or", replace: "Twelve or" }
      - { file: stockroom/pricing.py, find: ">= 10", replace: ">= 12" }
      - file: tests/test_pricing.py
        find: "test_ten_get_a_discount():\n    assert discounted(100, 10) == 900"
        replace: "test_a_dozen_get_a_discount():\n    assert discounted(100, 12) == 1080"
  - name: require-shelf
    kind: intended
    does: Makes a new field, the shelf, required for every item.
    edits:
      - {
          file: stockroom/models.py,
          find: "    note:",
          replace: "    shelf: str = Field(min_length=1, max_length=40)\n    note:",
        }
  - name: drop-legacy-count
    kind: removal
    does: Removes the legacy count route.
    edits:
      - file: stockroom/main.py
        find: |


          @app.get("/legacy/count")
          async def legacy_count(above: str = "0") -> int:
              return sum(item.quantity > threshold for threshold in [int(above)] for item in items.values())
        replace: ""
  - name: plainer-legacy-count
    kind: refactor
    does: Rewrites the legacy count, which answers 500 for a non-number on both sides.
    edits:
      - file: stockroom/main.py
        find: "    return sum(item.quantity > threshold for threshold in [int(above)] for item in items.values())"
        replace: |2-
              threshold = int(above)
              return len([item for item in items.values() if item.quantity > threshold])
