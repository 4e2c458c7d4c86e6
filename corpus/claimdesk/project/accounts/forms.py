import hashlib

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.core.cache import cache

MAX_ATTEMPTS = 10
LOCKOUT_SECONDS = 15 * 60


class SignInForm(AuthenticationForm):
    """Django's sign-in form, with a pause after repeated failures."""

    def clean(self):
        username = self.cleaned_data.get("username", "")
        key = "sign-in:" + hashlib.sha256(username.encode()).hexdigest()
        cache.add(key, 0, LOCKOUT_SECONDS)
        if cache.incr(key) > MAX_ATTEMPTS:
            raise forms.ValidationError("Too many attempts. Try again in a quarter of an hour.")
        cleaned = super().clean()
        if self.get_user() is not None:
            cache.delete(key)
        return cleaned
