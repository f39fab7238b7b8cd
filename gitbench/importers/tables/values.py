"""Typed cells, as workbooks and Parquet hold them, as JSON values."""

import math
from datetime import datetime, time
from typing import Any


def json_value(cell: Any) -> Any:
    match cell:
        case str():
            return cell.replace("\r\n", "\n").strip()
        case None | bool() | int():
            return cell
        case float() if math.isnan(cell):
            return None
        case float() if math.isfinite(cell):
            shown = float(f"{cell:.15g}")  # As a spreadsheet shows it: 0.1 + 0.2 is 0.3.
            return int(shown) if shown.is_integer() and abs(shown) < 1e15 else shown
        case list() | tuple():
            return [json_value(item) for item in cell]
        case dict():
            return {str(key): json_value(value) for key, value in cell.items()}
        case bytes():
            return f"({len(cell)} bytes)"
        case datetime() if cell.time() == time():
            return cell.date().isoformat()
        case time() if not cell.second:
            return cell.isoformat("minutes")
    return str(cell)
