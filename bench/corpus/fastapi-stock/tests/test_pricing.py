from stockroom.pricing import discounted


def test_small_orders_pay_in_full():
    assert discounted(100, 9) == 900


def test_ten_get_a_discount():
    assert discounted(100, 10) == 900
