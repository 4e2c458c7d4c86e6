from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.views import MethodView
from flask_login import LoginManager, current_user, login_required, login_user, logout_user
from peewee import IntegrityError
from werkzeug.security import check_password_hash, generate_password_hash

from ..forms import LoginForm, SignupForm
from ..models import Publication, Writer, db, new_token
from ..services.throttle import Throttle

blueprint = Blueprint("account", __name__)
logins = LoginManager()
logins.login_view = "account.login"

login_attempts = Throttle(uses=10, seconds=600)
signups = Throttle(uses=60, seconds=600)
PLACEHOLDER_HASH = generate_password_hash(new_token())


@logins.user_loader
def load_writer(token):
    return Writer.get_or_none(Writer.session_token == token)


def landing_page(wanted):
    pages = [url_for(f"studio.{name}") for name in ("desk", "compose", "subscribers", "settings", "export")]
    return wanted if wanted in pages else pages[0]


class Signup(MethodView):
    def get(self):
        return render_template("form.html", heading="Start a publication", form=SignupForm())

    def post(self):
        signups.spend(request.remote_addr)
        form = SignupForm()
        if form.validate():
            password_hash = generate_password_hash(form.password.data)
            try:
                with db.atomic():
                    writer = Writer.create(email=form.email.data, password_hash=password_hash)
                    Publication.create(writer=writer, slug=form.slug.data, title=form.title.data)
            except IntegrityError:
                flash("That short name or email address is not available.")
            else:
                login_user(writer)
                return redirect(url_for("studio.desk"))
        return render_template("form.html", heading="Start a publication", form=form), 422


class Login(MethodView):
    def get(self):
        return render_template("form.html", heading="Log in", form=LoginForm())

    def post(self):
        form = LoginForm()
        if form.validate():
            login_attempts.spend(form.email.data)
            writer = Writer.get_or_none(Writer.email == form.email.data)
            matches = check_password_hash(writer.password_hash if writer else PLACEHOLDER_HASH, form.password.data)
            if writer and matches:
                login_user(writer)
                wanted = request.args.get("next")
                return redirect(landing_page(wanted))
            flash("Wrong email or password.")
        return render_template("form.html", heading="Log in", form=form), 422


class Logout(MethodView):
    decorators = [login_required]

    def post(self):
        Writer.update(session_token=new_token()).where(Writer.id == current_user.id).execute()
        logout_user()
        return redirect(url_for("reader.directory"))


blueprint.add_url_rule("/signup", view_func=Signup.as_view("signup"))
blueprint.add_url_rule("/login", view_func=Login.as_view("login"))
blueprint.add_url_rule("/logout", view_func=Logout.as_view("logout"))
