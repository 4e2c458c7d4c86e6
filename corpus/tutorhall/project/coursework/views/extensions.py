from catalogue.access import CourseMixin
from django.shortcuts import get_object_or_404
from django.views.generic import CreateView, UpdateView

from ..forms import ExtensionForm
from ..models import Extension


class AskForExtension(CourseMixin, CreateView):
    form_class = ExtensionForm
    template_name = "form.html"
    heading = "Ask for more time"

    def form_valid(self, form):
        form.instance.assignment = get_object_or_404(self.course.assignments, pk=self.kwargs["pk"])
        form.instance.student = self.request.user
        return super().form_valid(form)


class AmendExtension(CourseMixin, UpdateView):
    form_class = ExtensionForm
    template_name = "form.html"
    heading = "Amend your request"

    def get_object(self):
        extension_id = self.kwargs["pk"]
        undecided = Extension.objects.filter(granted=None, assignment__course__students=self.request.user)
        return get_object_or_404(undecided, pk=extension_id)


class DecideExtension(CourseMixin, UpdateView):
    tutor_only = True
    fields = ["until", "granted"]
    template_name = "form.html"
    heading = "Decide on an extension"

    def get_queryset(self):
        return Extension.objects.filter(assignment__course=self.course)
