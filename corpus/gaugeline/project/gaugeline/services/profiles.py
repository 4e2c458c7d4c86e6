from typing import Any

from ..models import Account

READ_ONLY = {"id", "email", "password_hash", "preferences"}
PREFERENCE_LIMIT = 30


def apply(account: Account, changes: dict[str, Any]) -> None:
    """Update the profile, and file anything that has no column of its own under preferences."""
    preferences = dict(account.preferences)
    for field, value in changes.items():
        if field in READ_ONLY:
            continue
        if field in Account.__table__.columns:
            setattr(account, field, value)
        elif value is None:
            preferences.pop(field, None)
        elif field in preferences or len(preferences) < PREFERENCE_LIMIT:
            preferences[field] = str(value)[:200]
    account.preferences = preferences
