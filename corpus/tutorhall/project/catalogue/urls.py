from django.urls import path

from . import views

urlpatterns = [
    path("", views.catalogue, name="catalogue"),
    path("courses/<slug:course>/", views.CourseHome.as_view(), name="course"),
    path("courses/<slug:course>/enrol/", views.enrol, name="enrol"),
    path("courses/<slug:course>/progress/", views.Standings.as_view(), name="standings"),
]
