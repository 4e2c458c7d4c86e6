from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from .models import Course


class CourseMixin:
    """For pages inside a course, which are open to its tutor and its students."""

    tutor_only = False
    heading = ""

    def dispatch(self, request, *args, **kwargs):
        self.course = get_object_or_404(Course, slug=kwargs["course"])
        self.is_tutor = self.course.tutor_id == request.user.pk
        if not self.course.admits(request.user) or (self.tutor_only and not self.is_tutor):
            raise PermissionDenied
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **kwargs):
        shared = {"course": self.course, "is_tutor": self.is_tutor, "heading": self.heading}
        return super().get_context_data(**kwargs) | shared
