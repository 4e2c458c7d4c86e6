"""How a person likes their lists of claims laid out."""

import base64
import pickle
from dataclasses import asdict, dataclass

ORDERS = {"-created": "Newest first", "created": "Oldest first", "-total": "Largest first", "title": "By title"}
PAGE_SIZES = (10, 25, 50)


@dataclass(frozen=True)
class Listing:
    order: str = "-created"
    page_size: int = 25

    def dump(self):
        return base64.urlsafe_b64encode(pickle.dumps(asdict(self))).decode().rstrip("=")

    @classmethod
    def restore(cls, text):
        """Settings written by an older release fall back to the defaults."""
        try:
            packed = base64.urlsafe_b64decode(text + "==")
            listing = cls(**pickle.loads(packed))
            if listing.order in ORDERS and listing.page_size in PAGE_SIZES:
                return listing
        except (ValueError, TypeError, EOFError, pickle.UnpicklingError):
            pass
        return cls()
