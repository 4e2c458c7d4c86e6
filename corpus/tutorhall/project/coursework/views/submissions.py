from catalogue.access import CourseMixin
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404, redirect
from django.views import View
from django.views.generic import TemplateView, UpdateView

from .. import bundles
from ..forms import BundleForm, SubmissionForm
from ..models import Submission


def require_editable(submission, member):
    if submission.student != member or submission.score is not None or not submission.assignment.is_open_to(member):
        raise PermissionDenied


class HandIn(CourseMixin, TemplateView):
    template_name = "coursework/hand_in.html"
    heading = "Hand in your work"

    def draft(self):
        assignment = get_object_or_404(self.course.assignments, pk=self.kwargs["pk"])
        earlier = assignment.submissions.filter(student=self.request.user).first()
        submission = earlier or Submission(assignment=assignment, student=self.request.user)
        require_editable(submission, self.request.user)
        return submission

    def get(self, request, **kwargs):
        return self.render_to_response(self.get_context_data(form=SubmissionForm(instance=self.draft())))

    def post(self, request, **kwargs):
        form = SubmissionForm(request.POST, instance=self.draft())
        if not form.is_valid():
            return self.render_to_response(self.get_context_data(form=form))
        submission = form.save()
        return redirect(submission)


class SubmissionMixin(CourseMixin):
    def get_object(self):
        submission = get_object_or_404(Submission, pk=self.kwargs["pk"])
        if not self.may_open(submission):
            raise Http404
        return submission

    def may_open(self, submission):
        in_course = submission.assignment.course_id == self.course.pk
        return in_course and (self.is_tutor or submission.student_id == self.request.user.pk)


class SubmissionPage(SubmissionMixin, TemplateView):
    template_name = "coursework/submission.html"
    heading = "Submission"

    def show(self, submission, form):
        files = [path.relative_to(submission.folder) for path in bundles.listing(submission.folder)]
        return self.render_to_response(self.get_context_data(submission=submission, files=files, form=form))

    def get(self, request, **kwargs):
        return self.show(self.get_object(), BundleForm())

    def post(self, request, **kwargs):
        submission = self.get_object()
        require_editable(submission, request.user)
        form = BundleForm(request.POST, request.FILES)
        if form.is_valid():
            try:
                bundles.unpack(form.cleaned_data["bundle"], submission.folder)
                return redirect(submission)
            except bundles.BundleError as error:
                form.add_error("bundle", str(error))
        return self.show(submission, form)


class SubmissionFile(SubmissionMixin, View):
    def get(self, request, number, **kwargs):
        files = bundles.listing(self.get_object().folder)
        if number >= len(files):
            raise Http404
        return FileResponse(files[number].open("rb"), as_attachment=True, content_type="application/octet-stream")


class Mark(SubmissionMixin, UpdateView):
    tutor_only = True
    fields = ["score", "feedback"]
    template_name = "form.html"
    heading = "Mark this work"
