from flask_wtf import FlaskForm
from wtforms import EmailField, PasswordField, StringField, TextAreaField, URLField
from wtforms.validators import DataRequired, Length, Optional, Regexp, ValidationError

from .services import webhooks


def one_line(value):
    return " ".join((value or "").split())


def email_field():
    shape = Regexp(r"[a-z0-9._+-]{1,64}@[a-z0-9.-]{3,180}\Z", message="That is not an email address.")
    return EmailField("Email", [DataRequired(), shape], filters=[one_line, str.lower])


class LoginForm(FlaskForm):
    email = email_field()
    password = PasswordField("Password", [DataRequired(), Length(max=200)])


class SignupForm(FlaskForm):
    title = StringField("Name of your publication", [DataRequired(), Length(max=80)], filters=[one_line])
    slug = StringField(
        "Short name, for its address",
        [DataRequired(), Regexp(r"[a-z0-9-]{3,48}\Z", message="Use 3 to 48 lower-case letters, digits or hyphens.")],
    )
    email = email_field()
    password = PasswordField("Password", [DataRequired(), Length(min=10, max=200)])


class SubscribeForm(FlaskForm):
    name = StringField("Name", [Length(max=60)], filters=[one_line])
    email = email_field()


class IssueForm(FlaskForm):
    subject = StringField("Subject", [DataRequired(), Length(max=150)], filters=[one_line])
    body = TextAreaField("Text, in Markdown", [DataRequired(), Length(max=20_000)], render_kw={"rows": 18})


class SettingsForm(FlaskForm):
    title = StringField("Name", [DataRequired(), Length(max=80)], filters=[one_line])
    blurb = TextAreaField("About", [Length(max=500)], default="")
    footer = TextAreaField("Mail footer", [Length(max=1000)], default="")
    webhook_url = URLField("Webhook", [Optional(), Length(max=300)], filters=[one_line])

    def validate_webhook_url(self, field):
        if not webhooks.acceptable(field.data):
            raise ValidationError("Give a public http or https address.")


class ExportForm(FlaskForm):
    label = StringField("Label, to tell your exports apart", [Length(max=200)], filters=[one_line])
