"""Where a writer runs their publication."""

import io

from flask import Blueprint, Response, flash, redirect, render_template, request, send_file, url_for
from flask.views import MethodView
from flask_login import current_user, login_required

from ..forms import ExportForm, IssueForm, SettingsForm
from ..models import Issue, Subscriber
from ..services import audience, post, typeset
from ..services.export import Export, ExportError
from ..services.throttle import Throttle
from . import one_or_404

blueprint = Blueprint("studio", __name__)
heavy_work = Throttle(uses=30, seconds=60)


@blueprint.errorhandler(post.LetterError)
@blueprint.errorhandler(ExportError)
def explain(error):
    flash(str(error))
    return redirect(url_for(".desk"))


class StudioView(MethodView):
    decorators = [login_required]

    def __init__(self):
        self.publication = current_user.publication

    def issue(self, issue_id):
        return one_or_404(self.publication.issues.where(Issue.id == issue_id))

    def sample_reader(self):
        return Subscriber(name=request.args.get("name", "")[:60], email=current_user.email, token="sample")


class Desk(StudioView):
    def get(self):
        issues = self.publication.issues.order_by(Issue.id.desc())
        return render_template("studio/desk.html", publication=self.publication, issues=issues)


class Editor(StudioView):
    def get(self, issue_id=None):
        form = IssueForm(obj=self.issue(issue_id) if issue_id else None)
        return render_template("form.html", heading="Write", button="Save", form=form)

    def post(self, issue_id=None):
        issue = self.issue(issue_id) if issue_id else Issue(publication=self.publication)
        form = IssueForm()
        if not form.validate():
            return render_template("form.html", heading="Write", button="Save", form=form), 422
        issue.subject = form.subject.data
        issue.body = form.body.data
        issue.save()
        return redirect(url_for(".editor", issue_id=issue.id))


class IssuePreview(StudioView):
    def get(self, issue_id):
        heavy_work.spend(current_user.id)
        width = request.args.get("width")
        text = typeset.as_text(self.issue(issue_id).body, width)
        return Response(post.issue_letter(self.publication, text, self.sample_reader()), mimetype="text/plain")


class InvitationPreview(StudioView):
    def get(self):
        return Response(post.invitation_letter(self.publication, self.sample_reader()), mimetype="text/plain")


class Dispatch(StudioView):
    def post(self, issue_id):
        heavy_work.spend(current_user.id)
        count = post.send_issue(self.issue(issue_id))
        flash(f"Sent. Recipients: {count}.")
        return redirect(url_for(".desk"))


class Subscribers(StudioView):
    def get(self):
        sort = request.args.get("sort", "-requested_at")
        page = min(max(request.args.get("page", 1, type=int), 1), 100_000)
        rows = audience.roll(self.publication, sort, page)
        more = len(rows) == audience.PAGE_SIZE
        return render_template("studio/subscribers.html", subscribers=rows, sort=sort, page=page, more=more)

    def post(self):
        email = request.form.get("email", "")
        audience.unsubscribe(one_or_404(self.publication.subscribers.where(Subscriber.email == email)))
        return redirect(url_for(".subscribers"))


class Settings(StudioView):
    def get(self):
        return self.page(SettingsForm(obj=self.publication))

    def post(self):
        form = SettingsForm()
        if not form.validate():
            return self.page(form), 422
        publication = self.publication
        publication.title = form.title.data
        publication.footer = form.footer.data
        publication.blurb = form.blurb.data
        publication.webhook_url = form.webhook_url.data
        publication.save()
        flash("Saved.")
        return redirect(url_for(".settings"))

    def page(self, form):
        return render_template("studio/settings.html", form=form, publication=self.publication)


class Takeaway(StudioView):
    def get(self):
        return render_template("form.html", heading="Export", form=ExportForm())

    def post(self):
        form = ExportForm()
        if not form.validate():
            return render_template("form.html", heading="Export", form=form), 422
        heavy_work.spend(current_user.id)
        archive = Export(self.publication, form.label.data).pack()
        name = f"{self.publication.slug}.tar.gz"
        return send_file(io.BytesIO(archive), "application/gzip", as_attachment=True, download_name=name)


ISSUE = "/issues/<int(min=1, max=999999999):issue_id>"

blueprint.add_url_rule("/", view_func=Desk.as_view("desk"))
blueprint.add_url_rule("/issues/new", view_func=Editor.as_view("compose"))
blueprint.add_url_rule(ISSUE, view_func=Editor.as_view("editor"))
blueprint.add_url_rule(f"{ISSUE}/preview", view_func=IssuePreview.as_view("preview"))
blueprint.add_url_rule(f"{ISSUE}/send", view_func=Dispatch.as_view("send"))
blueprint.add_url_rule("/invitation", view_func=InvitationPreview.as_view("invitation"))
blueprint.add_url_rule("/subscribers", view_func=Subscribers.as_view("subscribers"))
blueprint.add_url_rule("/settings", view_func=Settings.as_view("settings"))
blueprint.add_url_rule("/export", view_func=Takeaway.as_view("export"))
