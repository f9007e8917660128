def discounted(price_cents: int, amount: int) -> int:
    """The price of an order. Ten or more get a tenth off."""
    total = price_cents * amount
    return total * 9 // 10 if amount >= 10 else total
