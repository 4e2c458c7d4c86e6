"""The expressions that alert rules are written in."""

import logging

log = logging.getLogger(__name__)

FUNCTIONS = {"abs": abs, "min": min, "max": max}
VARIABLES = {"value", "previous"}


class InvalidCondition(ValueError):
    pass


def validate(condition: str) -> None:
    try:
        code = compile(condition, "<condition>", "eval")
    except (SyntaxError, ValueError):
        raise InvalidCondition("The condition is not a valid expression") from None
    unknown = set(code.co_names) - VARIABLES - FUNCTIONS.keys()
    if unknown:
        raise InvalidCondition(f"Unknown name: {min(unknown)}")


def holds(condition: str, value: float, previous: float | None) -> bool:
    """A series' first reading counts as its own predecessor."""
    scope = {"__builtins__": {}, **FUNCTIONS, "value": value, "previous": value if previous is None else previous}
    try:
        return bool(eval(condition, scope))
    except (ArithmeticError, TypeError, ValueError) as error:
        log.info("A condition could not be evaluated: %s", type(error).__name__)
        return False
