"""Letterpress: newsletters and their subscribers."""

from flask import Flask
from flask_wtf import CSRFProtect

from . import config, models
from .views import account, reader, studio


def create_app():
    app = Flask(__name__)
    app.config.update(config.from_environment())
    CSRFProtect(app)
    models.init_app(app)
    account.logins.init_app(app)

    app.register_blueprint(reader.blueprint)
    app.register_blueprint(account.blueprint, url_prefix="/account")
    app.register_blueprint(studio.blueprint, url_prefix="/studio")

    @app.after_request
    def add_headers(response):
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["X-Frame-Options"] = "DENY"
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    return app
