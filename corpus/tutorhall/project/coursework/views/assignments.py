from catalogue.access import CourseMixin
from django.views.generic import CreateView, DetailView

from ..forms import AssignmentForm


class SetAssignment(CourseMixin, CreateView):
    tutor_only = True
    form_class = AssignmentForm
    template_name = "form.html"
    heading = "Set an assignment"

    def form_valid(self, form):
        form.instance.course = self.course
        return super().form_valid(form)


class AssignmentPage(CourseMixin, DetailView):
    template_name = "coursework/assignment.html"
    heading = "Assignment"

    def get_queryset(self):
        return self.course.assignments.all()

    def get_context_data(self, **kwargs):
        whose = {} if self.is_tutor else {"student": self.request.user}
        return super().get_context_data(
            submissions=self.object.submissions.filter(**whose).select_related("student"),
            extensions=self.object.extensions.filter(**whose).select_related("student"),
            **kwargs,
        )
