import re


def parse(text):
    """Minutes in a text such as 1h30m."""
    match = re.fullmatch(r"(?:(\d{1,3})h)?(?:(\d{1,4})m)?", text)
    if not text or not match:
        raise ValueError(text)
    return int(match[1] or 0) * 60 + int(match[2] or 0)


def show(minutes, decimal=False):
    return f"{minutes / 60:.2f}" if decimal else f"{minutes // 60}:{minutes % 60:02}"
