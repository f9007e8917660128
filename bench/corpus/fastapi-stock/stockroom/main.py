from datetime import datetime, timezone
from itertools import count

from fastapi import FastAPI, HTTPException, Query

from .models import Item, NewItem, Pick
from .pricing import discounted

app = FastAPI(title="Stockroom")
items: dict[int, Item] = {}
ids = count(1)


def find(item_id: int) -> Item:
    if item_id not in items:
        raise HTTPException(404, "No such item")
    return items[item_id]


def save(item_id: int, fields: NewItem) -> Item:
    items[item_id] = Item(id=item_id, updated=datetime.now(timezone.utc), **fields.model_dump())
    return items[item_id]


@app.get("/items")
async def list_items(q: str = "", limit: int = Query(50, ge=1, le=200)) -> list[Item]:
    return [item for item in items.values() if q.lower() in item.name.lower()][:limit]


@app.post("/items", status_code=201)
async def create_item(fields: NewItem) -> Item:
    return save(next(ids), fields)


@app.get("/items/{item_id}")
async def read_item(item_id: int) -> Item:
    return find(item_id)


@app.put("/items/{item_id}")
async def replace_item(item_id: int, fields: NewItem) -> Item:
    find(item_id)
    return save(item_id, fields)


@app.delete("/items/{item_id}", status_code=204)
async def delete_item(item_id: int) -> None:
    find(item_id)
    del items[item_id]


@app.post("/items/{item_id}/pick")
async def pick(item_id: int, order: Pick) -> dict[str, int]:
    item = find(item_id)
    if order.amount > item.quantity:
        raise HTTPException(409, "Not enough in stock")
    item.quantity -= order.amount
    return {"left": item.quantity, "total_cents": discounted(item.price_cents, order.amount)}


@app.get("/legacy/count")
async def legacy_count(above: str = "0") -> int:
    return sum(item.quantity > threshold for threshold in [int(above)] for item in items.values())
