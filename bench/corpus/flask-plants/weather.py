import os

import requests

URL = "https://api.forecast.example/v1/today"


def forecast():
    try:
        response = requests.get(URL, params={"key": os.environ.get("WEATHER_API_KEY", "")}, timeout=2)
        response.raise_for_status()
        return f"Expect {float(response.json()['rain_mm'])} mm of rain today."
    except (requests.RequestException, KeyError, TypeError, ValueError):
        return "The forecast is not available."
