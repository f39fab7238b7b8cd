"""How money is written. What each currency is called is in `units.toml`."""

SIGNS = "$€£¥₹₩₽"
SIGN = f"[{SIGNS}]"
"""A pattern for one of them."""

CODE = "(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|HKD|SGD|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|KRW|RUB)"
DOLLARS = {
    "US$": "USD",
    "A$": "AUD",
    "AU$": "AUD",
    "C$": "CAD",
    "CA$": "CAD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "S$": "SGD",
    "MX$": "MXN",
    "R$": "BRL",
}
"""The code for each sign that says whose it is."""

SCALE_SUFFIXES = {
    "k": 10**3,
    "cr": 10**7,
    "mm": 10**6,
    "m": 10**6,
    "md": 10**9,
    "b": 10**9,
    "tn": 10**12,
    "t": 10**12,
}
"""These scale only money: $5m is five million, and 5m is five metres."""
SCALE_SUFFIX = f"(?:{'|'.join(sorted(SCALE_SUFFIXES, key=len, reverse=True))})"
