from catalogue.access import CourseMixin
from django.shortcuts import get_object_or_404, redirect
from django.views.generic import TemplateView

from .forms import ReplyForm, ThreadForm
from .text import containing

RECENT_THREADS = 100


class Forum(CourseMixin, TemplateView):
    template_name = "forum/index.html"
    heading = "Forum"

    def show(self, form):
        threads = self.course.threads.select_related("author").order_by("-posted")[:RECENT_THREADS]
        phrase = self.request.GET.get("find", "")[:60]
        if phrase:
            threads = containing(threads, phrase)
        return self.render_to_response(self.get_context_data(threads=threads, phrase=phrase, form=form))

    def get(self, request, **kwargs):
        return self.show(ThreadForm())

    def post(self, request, **kwargs):
        form = ThreadForm(request.POST)
        if not form.is_valid():
            return self.show(form)
        form.instance.course = self.course
        form.instance.author = request.user
        return redirect(form.save())


class ThreadPage(CourseMixin, TemplateView):
    template_name = "forum/thread.html"
    heading = "Forum"

    def show(self, thread, form):
        posts = [thread, *thread.replies.select_related("author")]
        return self.render_to_response(self.get_context_data(thread=thread, posts=posts, form=form))

    def get(self, request, pk, **kwargs):
        return self.show(get_object_or_404(self.course.threads, pk=pk), ReplyForm())

    def post(self, request, pk, **kwargs):
        thread = get_object_or_404(self.course.threads, pk=pk)
        form = ReplyForm(request.POST)
        if not form.is_valid():
            return self.show(thread, form)
        form.instance.thread = thread
        form.instance.author = request.user
        form.save()
        return redirect(thread)
