"""The parcel a volunteer is part-way through packing.

It stays on the packing tablet rather than in the session, so that the next shift can finish it.
"""

import base64
import pickle
from collections import Counter

COOKIE = "picklist"
MOST_OF_ONE_ITEM = 20


def encode(picks):
    return base64.urlsafe_b64encode(pickle.dumps(picks)).decode()


def decode(value):
    if not value:
        return Counter()
    try:
        stored = pickle.loads(base64.urlsafe_b64decode(value))
        picks = Counter({int(item_id): int(count) for item_id, count in stored.items()})
    except (pickle.PickleError, ValueError, TypeError, AttributeError, EOFError):
        return Counter()
    return tidy(picks)


def tidy(picks):
    """Drop empty lines and hold the others to the per-parcel limit."""
    return Counter({item_id: min(count, MOST_OF_ONE_ITEM) for item_id, count in picks.items() if count > 0})
