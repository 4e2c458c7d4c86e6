from django.contrib.auth.decorators import login_not_required
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django.views.generic import TemplateView

from . import reports
from .access import CourseMixin
from .models import Course


@login_not_required
def catalogue(request):
    query = request.GET.get("q", "").strip()[:200]
    offered = list(Course.objects.order_by("level").values_list("level", flat=True).distinct())
    levels = [level for level in offered if level in request.GET.getlist("level")]
    context = {
        "heading": "Courses",
        "courses": reports.courses_matching(query.split(), levels),
        "query": query,
        "levels": levels,
        "offered": offered,
    }
    return render(request, "catalogue/index.html", context)


@require_POST
def enrol(request, course):
    chosen = get_object_or_404(Course, slug=course)
    if not chosen.admits(request.user):
        chosen.students.add(request.user)
    return redirect(chosen)


class CourseHome(CourseMixin, TemplateView):
    template_name = "catalogue/course.html"
    heading = "Assignments"


class Standings(CourseMixin, TemplateView):
    template_name = "catalogue/standings.html"
    heading = "Progress"

    def get_context_data(self, **kwargs):
        return super().get_context_data(rows=reports.standings(self.course, self.request.user), **kwargs)
