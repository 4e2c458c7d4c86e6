from django.contrib.auth.views import LoginView, LogoutView, PasswordChangeView
from django.urls import path, reverse_lazy

from . import views

sign_in = LoginView.as_view(template_name="form.html", extra_context={"heading": "Sign in"})
change_password = PasswordChangeView.as_view(
    template_name="form.html", extra_context={"heading": "Change your password"}, success_url=reverse_lazy("profile")
)

urlpatterns = [
    path("", views.profile, name="profile"),
    path("new/", views.sign_up, name="sign-up"),
    path("login/", sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", change_password, name="password"),
]
