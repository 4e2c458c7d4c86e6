import threading
import time
from collections import Counter

from flask import abort


class Throttle:
    """Allows each key a number of uses in a fixed window, then answers 429."""

    def __init__(self, uses, seconds):
        self.uses = uses
        self.seconds = seconds
        self.counts = Counter()
        self.window = None
        self.lock = threading.Lock()

    def spend(self, key):
        window = int(time.monotonic() // self.seconds)
        with self.lock:
            if window != self.window:
                self.window = window
                self.counts.clear()
            self.counts[key] += 1
            if self.counts[key] > self.uses:
                abort(429)
