"""Receipts are kept on disk, in one folder for each claim."""

import os
import secrets
from pathlib import Path

import requests
from django.conf import settings
from django.utils.text import slugify

SUFFIXES = {"application/pdf": ".pdf", "image/png": ".png", "image/jpeg": ".jpg", "text/plain": ".txt"}
MAX_PER_CLAIM = 40


class ReceiptError(Exception):
    pass


class ReceiptFolder:
    def __init__(self, claim):
        self.path = settings.RECEIPT_DIR / str(claim.pk)

    def names(self):
        return sorted(entry.name for entry in self.path.glob("*"))

    def add(self, original_name, content_type, content):
        if content_type not in SUFFIXES:
            raise ReceiptError("A receipt must be a PDF, a picture or plain text.")
        if len(content) > settings.RECEIPT_MAX_BYTES:
            raise ReceiptError("That receipt is too large.")
        if len(self.names()) >= MAX_PER_CLAIM:
            raise ReceiptError("This claim is full. Start another one.")
        stem = slugify(Path(original_name).stem)[:40] or "receipt"
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / f"{stem}-{secrets.token_hex(4)}{SUFFIXES[content_type]}").write_bytes(content)

    def read(self, name):
        name = os.path.normpath(name)
        if name.startswith(".."):
            raise FileNotFoundError(name)
        return (self.path / name).read_bytes()


def collect(link):
    """Download an e-receipt from a supplier's portal. Returns its content type and its content."""
    if not link.startswith(settings.RECEIPT_PORTALS):
        raise ReceiptError("We cannot collect receipts from that supplier. Upload it instead.")
    try:
        with requests.get(link, timeout=5, stream=True, allow_redirects=False) as response:
            if response.status_code != 200:
                raise ReceiptError("The supplier has no receipt at that link.")
            content = bytearray()
            for chunk in response.iter_content(64 * 1024):
                content += chunk
                if len(content) > settings.RECEIPT_MAX_BYTES:
                    raise ReceiptError("That receipt is too large.")
            content_type = response.headers.get("Content-Type", "text/plain").partition(";")[0].strip()
    except requests.RequestException as error:
        raise ReceiptError("The supplier's portal did not answer.") from error
    return content_type, bytes(content)
