import os

from django.conf import settings
from django.http import Http404
from django.views.generic import TemplateView

from . import queries


class SpendingView(TemplateView):
    template_name = "reports/tables.html"

    def get_context_data(self, **kwargs):
        grouping = self.request.GET.get("by", "month")
        tables = [("All projects", queries.totals(self.request.user, grouping))]
        return super().get_context_data(tables=tables, groupings=list(queries.GROUPINGS), **kwargs)


class ProjectsView(TemplateView):
    template_name = "reports/tables.html"

    def get_context_data(self, **kwargs):
        tables = queries.project_breakdown(self.request.user)
        return super().get_context_data(tables=tables, groupings=list(queries.GROUPINGS), **kwargs)


class PolicyView(TemplateView):
    """Finance keeps the policy as text files, one for each topic."""

    template_name = "reports/policy.html"

    def get_context_data(self, **kwargs):
        topics = sorted(page.stem for page in settings.POLICY_DIR.glob("*.txt"))
        topic = self.request.GET.get("topic", "general")
        if topic not in topics:
            raise Http404
        with open(os.path.join(settings.POLICY_DIR, topic + ".txt"), encoding="utf-8") as page:
            text = page.read()
        return super().get_context_data(topics=topics, text=text, **kwargs)
