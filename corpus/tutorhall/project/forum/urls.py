from django.urls import path

from . import views

urlpatterns = [
    path("", views.Forum.as_view(), name="forum"),
    path("<int:pk>/", views.ThreadPage.as_view(), name="thread"),
]
