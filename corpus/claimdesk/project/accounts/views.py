from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpResponseRedirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.generic import FormView

from .forms import SignInForm


@method_decorator(login_not_required, name="dispatch")
class EntranceView(FormView):
    """Base of the forms that end with the visitor signed in."""

    template_name = "accounts/entrance.html"

    def admit(self, user):
        destination = self.request.session.pop("destination", None)
        login(self.request, user)
        return HttpResponseRedirect(destination or reverse("claim-list"))


class SignInView(EntranceView):
    form_class = SignInForm
    extra_context = {"heading": "Sign in"}

    def form_valid(self, form):
        return self.admit(form.get_user())


class RegisterView(EntranceView):
    form_class = UserCreationForm
    extra_context = {"heading": "Register"}

    def form_valid(self, form):
        return self.admit(form.save())
