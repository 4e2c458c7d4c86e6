"""Request plumbing shared by the views."""

import hmac
import secrets
from functools import wraps

from flask import abort, g, redirect, request, session, url_for

from .store import volunteers

PUBLIC_ENDPOINTS = {"auth.login", "auth.join", "static"}


def init_app(app):
    app.before_request(load_volunteer)
    app.before_request(check_form_token)
    app.after_request(add_headers)
    app.jinja_env.globals["form_token"] = form_token


def load_volunteer():
    g.volunteer = volunteers.by_id(session.get("volunteer_id"))
    if g.volunteer is None and request.endpoint not in PUBLIC_ENDPOINTS:
        return redirect(url_for("auth.login", next=request.path))
    return None


def form_token():
    return session.setdefault("form_token", secrets.token_urlsafe(32))


def check_form_token():
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    sent = request.form.get("form_token", "")
    if not hmac.compare_digest(sent.encode(), form_token().encode()):
        abort(400, "This form has expired. Go back, reload the page and try again.")


def add_headers(response):
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["X-Frame-Options"] = "DENY"
    response.headers["Referrer-Policy"] = "same-origin"
    return response


def coordinators_only(view):
    @wraps(view)
    def wrapper(**arguments):
        if not g.volunteer["is_coordinator"]:
            abort(403, "Only a coordinator can do that.")
        return view(**arguments)

    return wrapper


def landing_page(wanted):
    """The page to show after signing in: the one that was asked for, or else the noticeboard."""
    if wanted and wanted.startswith("/") and "://" not in wanted:
        return wanted
    return url_for("notices.board")


def text_field(name, limit, required=True):
    value = request.form.get(name, "").strip()
    if len(value) > limit or (required and not value):
        abort(400, f"Please fill in the {name.replace('_', ' ')}, using at most {limit} characters.")
    return value


def number_field(name, lowest, highest):
    value = request.form.get(name, type=int)
    if value is None or not lowest <= value <= highest:
        abort(400, f"The {name.replace('_', ' ')} must be between {lowest} and {highest}.")
    return value
