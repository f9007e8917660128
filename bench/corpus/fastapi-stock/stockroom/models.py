from datetime import datetime

from pydantic import BaseModel, Field


class NewItem(BaseModel):
    name: str = Field(min_length=1, max_length=80)
    quantity: int = Field(ge=0, le=1_000_000)
    price_cents: int = Field(ge=0, le=1_000_000)
    note: str | None = Field(default=None, max_length=500)


class Item(NewItem):
    id: int
    updated: datetime


class Pick(BaseModel):
    amount: int = Field(gt=0)
