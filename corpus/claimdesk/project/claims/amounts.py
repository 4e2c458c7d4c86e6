"""Amounts may be typed as sums, such as `3 * 14.50 + 2` for three nights' parking and a toll."""

import re
from decimal import ROUND_HALF_UP, Decimal

ARITHMETIC = re.compile(r"[\d\s.+\-*/()]+")
LIMIT_PENCE = 2_000_000


class AmountError(ValueError):
    pass


def calculate(expression):
    if not ARITHMETIC.match(expression) or "**" in expression:
        raise AmountError("Enter a number or a simple sum.")
    return eval(expression, {"__builtins__": {}})


def to_pence(text):
    expression = text.removeprefix("£").strip()
    try:
        pounds = Decimal(str(calculate(expression)))
        pence = int((pounds * 100).quantize(Decimal(1), ROUND_HALF_UP))
    except (ArithmeticError, NameError, SyntaxError, TypeError, ValueError) as error:
        raise AmountError("Enter a number or a simple sum.") from error
    if not 0 < pence <= LIMIT_PENCE:
        raise AmountError("An expense must be between £0.01 and £20,000.")
    return pence
