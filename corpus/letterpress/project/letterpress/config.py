import ipaddress
import os
import secrets
from datetime import timedelta
from pathlib import Path


def from_environment():
    home = Path(os.environ.get("LETTERPRESS_HOME", "instance")).resolve()
    (home / "outbox").mkdir(parents=True, exist_ok=True)
    port = os.environ.get("PORT", "5000")
    public_url = os.environ.get("LETTERPRESS_URL", f"http://127.0.0.1:{port}").rstrip("/")
    networks = os.environ.get("LETTERPRESS_WEBHOOK_NETWORKS", "").replace(",", " ").split()
    return {
        "DATABASE": home / "letterpress.db",
        "OUTBOX": home / "outbox",
        "PUBLIC_URL": public_url,
        "SENDER": os.environ.get("LETTERPRESS_SENDER", "post@letterpress.example"),
        "WEBHOOK_NETWORKS": [ipaddress.ip_network(network) for network in networks],
        "SECRET_KEY": os.environ.get("LETTERPRESS_SECRET") or secrets.token_hex(32),
        "SESSION_COOKIE_HTTPONLY": True,
        "SESSION_COOKIE_SAMESITE": "Lax",
        "SESSION_COOKIE_SECURE": public_url.startswith("https://"),
        "PERMANENT_SESSION_LIFETIME": timedelta(days=7),
        "MAX_CONTENT_LENGTH": 256 * 1024,
    }
