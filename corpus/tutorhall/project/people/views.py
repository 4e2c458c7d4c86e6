from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.shortcuts import redirect, render

from .forms import ProfileForm, SignUpForm


@login_not_required
def sign_up(request):
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        login(request, form.save())
        return redirect("profile")
    return render(request, "form.html", {"form": form, "heading": "Create an account"})


def profile(request):
    form = ProfileForm(request.POST or None, instance=request.user)
    if form.is_valid():
        form.save()
        return redirect("catalogue")
    return render(request, "form.html", {"form": form, "heading": "Your profile"})
