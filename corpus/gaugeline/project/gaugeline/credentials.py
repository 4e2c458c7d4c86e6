"""Password hashes, and the random tokens that stand for accounts and devices."""

import hashlib
import hmac
import secrets


def _stretch(password: str, salt: bytes) -> str:
    return hashlib.scrypt(password.encode(), salt=salt, n=2**15, r=8, p=3, maxmem=2**26).hex()


def hash_password(password: str) -> str:
    salt = secrets.token_bytes(16)
    return f"{salt.hex()}:{_stretch(password, salt)}"


def password_matches(password: str, stored: str | None) -> bool:
    """Takes the same time whether or not there is a stored hash."""
    salt, _, expected = (stored or "").partition(":")
    return hmac.compare_digest(_stretch(password, bytes.fromhex(salt)), expected)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue(prefix: str) -> tuple[str, str]:
    """Return a new token and the digest to store for it."""
    token = f"{prefix}_{secrets.token_urlsafe(32)}"
    return token, digest(token)
