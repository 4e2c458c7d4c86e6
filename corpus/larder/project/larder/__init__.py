"""Larder: stock and volunteer rota for a food bank."""

import os
import secrets
from datetime import timedelta
from pathlib import Path

from flask import Flask, render_template
from werkzeug.exceptions import HTTPException

from . import db, filters, seed, web
from .views import auth, documents, donations, notices, parcels, rota, stock


def create_app():
    app = Flask(__name__)
    data_dir = Path(os.environ.get("DATA_DIR", "instance")).resolve()
    app.config.update(
        SECRET_KEY=os.environ.get("SECRET_KEY") or secrets.token_hex(32),
        DATABASE=data_dir / "larder.sqlite3",
        HANDBOOK_DIR=data_dir / "handbook",
        SNAPSHOT_DIR=data_dir / "snapshots",
        MAX_CONTENT_LENGTH=64 * 1024,
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
        SESSION_COOKIE_HTTPONLY=True,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=os.environ.get("HTTPS") != "off",
    )

    app.teardown_appcontext(db.close)
    web.init_app(app)
    filters.init_app(app)
    for module in (auth, documents, donations, notices, parcels, rota, stock):
        app.register_blueprint(module.bp)

    @app.errorhandler(HTTPException)
    def show_error(error):
        return render_template("error.html", error=error), error.code

    with app.app_context():
        seed.prepare()
    return app
