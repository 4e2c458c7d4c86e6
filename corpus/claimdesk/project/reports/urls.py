from django.urls import path

from . import views

urlpatterns = [
    path("spending/", views.SpendingView.as_view(), name="spending"),
    path("projects/", views.ProjectsView.as_view(), name="projects"),
    path("policy/", views.PolicyView.as_view(), name="policy"),
]
