from flask import Blueprint, flash, redirect, render_template, request, session, url_for

from ..store import volunteers
from ..web import landing_page, text_field

bp = Blueprint("auth", __name__)

SHORTEST_PASSWORD = 12


def start_session(volunteer_id):
    session.clear()
    session.permanent = True
    session["volunteer_id"] = volunteer_id


@bp.route("/login", methods=["GET", "POST"])
def login():
    if request.method == "POST":
        volunteer_id = volunteers.authenticate(text_field("email", 200), request.form.get("password", ""))
        if volunteer_id is not None:
            start_session(volunteer_id)
            wanted = request.args.get("next")
            return redirect(landing_page(wanted))
        flash("We could not sign you in. After several tries you will need to wait five minutes.")
    return render_template("login.html")


@bp.route("/join", methods=["GET", "POST"])
def join():
    if request.method == "POST":
        email = text_field("email", 200)
        password = request.form.get("password", "")
        if "@" not in email or len(password) < SHORTEST_PASSWORD:
            flash(f"We need an email address and a password of at least {SHORTEST_PASSWORD} characters.")
        elif volunteer_id := volunteers.create(email, text_field("name", 80), password):
            start_session(volunteer_id)
            return redirect(url_for("rota.calendar"))
        else:
            flash("We could not set up that account. Please speak to a coordinator.")
    return render_template("join.html")


@bp.post("/logout")
def logout():
    session.clear()
    return redirect(url_for("auth.login"))
