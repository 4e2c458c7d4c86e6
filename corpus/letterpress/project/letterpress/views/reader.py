"""The pages that anyone can see."""

import json

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.views import MethodView

from ..forms import SubscribeForm
from ..models import Issue, Publication, Subscriber
from ..services import audience, typeset
from ..services.throttle import Throttle
from . import one_or_404

blueprint = Blueprint("reader", __name__)
requests_to_join = Throttle(uses=30, seconds=600)


def publication_at(slug):
    return one_or_404(Publication.select().where(Publication.slug == slug))


class Directory(MethodView):
    def get(self):
        publications = Publication.select().order_by(Publication.id.desc()).limit(60)
        return render_template("reader/directory.html", publications=publications)


class Front(MethodView):
    def get(self, slug):
        return self.page(publication_at(slug), SubscribeForm())

    def post(self, slug):
        publication, form = publication_at(slug), SubscribeForm()
        if not form.validate():
            return self.page(publication, form), 422
        requests_to_join.spend(request.remote_addr)
        audience.request_subscription(publication, form.email.data, form.name.data)
        flash("Look in your inbox for a link to confirm.")
        return redirect(url_for(".front", slug=publication.slug))

    def page(self, publication, form):
        latest = publication.sent_issues().limit(5)
        return render_template("reader/front.html", publication=publication, form=form, issues=latest)


class Archive(MethodView):
    def get(self, slug):
        publication = publication_at(slug)
        words = request.args.get("q", "").strip()[:200]
        found = publication.sent_issues().where(Issue.subject.contains(words) | Issue.body.contains(words))
        state = json.dumps({"publication": publication.slug, "search": words})
        return render_template("reader/archive.html", publication=publication, issues=found.limit(100), state=state)


class Reading(MethodView):
    def get(self, slug, issue_id):
        publication = publication_at(slug)
        issue = one_or_404(publication.sent_issues().where(Issue.id == issue_id))
        html = typeset.as_html(issue.body)
        return render_template("reader/issue.html", publication=publication, issue=issue, html=html)


class TextSize(MethodView):
    def get(self, size):
        session["text_size"] = size
        back = request.args.get("back", "")
        if request.host not in back:
            back = url_for(".directory")
        return redirect(back)


class MailLink(MethodView):
    """A link from a mail. It shows a button first, because mail programs open links by themselves."""

    def __init__(self, action, button, thanks):
        self.action, self.button, self.thanks = action, button, thanks

    def find(self, token):
        return one_or_404(Subscriber.select().where(Subscriber.token == token))

    def get(self, token):
        return render_template("reader/link.html", subscriber=self.find(token), button=self.button)

    def post(self, token):
        subscriber = self.find(token)
        self.action(subscriber)
        flash(self.thanks)
        return redirect(url_for(".front", slug=subscriber.publication.slug))


blueprint.add_url_rule("/", view_func=Directory.as_view("directory"))
blueprint.add_url_rule("/p/<slug>", view_func=Front.as_view("front"))
blueprint.add_url_rule("/p/<slug>/archive", view_func=Archive.as_view("archive"))
blueprint.add_url_rule("/p/<slug>/<int(max=999999999):issue_id>", view_func=Reading.as_view("issue"))
blueprint.add_url_rule("/text/<any(normal, large):size>", view_func=TextSize.as_view("text_size"))
blueprint.add_url_rule(
    "/confirm/<token>",
    view_func=MailLink.as_view("confirm", audience.confirm, "Subscribe", "You are subscribed."),
)
blueprint.add_url_rule(
    "/unsubscribe/<token>",
    view_func=MailLink.as_view("unsubscribe", audience.unsubscribe, "Unsubscribe", "You have left the list."),
)
