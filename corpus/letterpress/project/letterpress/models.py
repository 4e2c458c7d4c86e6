import secrets
from datetime import UTC, datetime

import peewee as pw
from flask_login import UserMixin

db = pw.SqliteDatabase(None, pragmas={"foreign_keys": 1, "journal_mode": "wal"})


def now():
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def new_token():
    return secrets.token_urlsafe(24)


class Record(pw.Model):
    class Meta:
        database = db
        only_save_dirty = True


class Writer(UserMixin, Record):
    email = pw.CharField(unique=True)
    password_hash = pw.CharField()
    # The session cookie holds this token, so replacing it signs out every browser.
    session_token = pw.CharField(unique=True, default=new_token)

    def get_id(self):
        return self.session_token

    @property
    def publication(self):
        return self.publications.get()


class Publication(Record):
    writer = pw.ForeignKeyField(Writer, backref="publications", unique=True)
    slug = pw.CharField(unique=True)
    title = pw.CharField()
    blurb = pw.TextField(default="")
    footer = pw.TextField(default="You get this because you subscribed to {{ publication }}.")
    webhook_url = pw.CharField(default="")
    webhook_result = pw.CharField(default="")

    def sent_issues(self):
        return self.issues.where(Issue.sent_at.is_null(False)).order_by(Issue.sent_at.desc())

    def readers(self):
        return self.subscribers.where(Subscriber.confirmed_at.is_null(False))


class Issue(Record):
    publication = pw.ForeignKeyField(Publication, backref="issues")
    subject = pw.CharField()
    body = pw.TextField()
    sent_at = pw.DateTimeField(null=True)
    recipients = pw.IntegerField(default=0)


class Subscriber(Record):
    publication = pw.ForeignKeyField(Publication, backref="subscribers")
    email = pw.CharField()
    name = pw.CharField(default="")
    token = pw.CharField(unique=True, default=new_token)
    requested_at = pw.DateTimeField(default=now)
    confirmed_at = pw.DateTimeField(null=True)

    class Meta:
        indexes = ((("publication", "email"), True),)


def init_app(app):
    db.init(str(app.config["DATABASE"]))
    with db:
        db.create_tables([Writer, Publication, Issue, Subscriber])

    @app.before_request
    def connect():
        db.connect(reuse_if_open=True)

    @app.teardown_request
    def disconnect(_error):
        db.close()
