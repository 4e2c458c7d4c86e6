from django.urls import path

from .views import assignments, extensions, submissions

urlpatterns = [
    path("assignments/new/", assignments.SetAssignment.as_view(), name="set-assignment"),
    path("assignments/<int:pk>/", assignments.AssignmentPage.as_view(), name="assignment"),
    path("assignments/<int:pk>/hand-in/", submissions.HandIn.as_view(), name="hand-in"),
    path("assignments/<int:pk>/extension/", extensions.AskForExtension.as_view(), name="ask-extension"),
    path("submissions/<int:pk>/", submissions.SubmissionPage.as_view(), name="submission"),
    path("submissions/<int:pk>/files/<int:number>/", submissions.SubmissionFile.as_view(), name="submission-file"),
    path("submissions/<int:pk>/mark/", submissions.Mark.as_view(), name="mark"),
    path("extensions/<int:pk>/", extensions.AmendExtension.as_view(), name="amend-extension"),
    path("extensions/<int:pk>/decide/", extensions.DecideExtension.as_view(), name="decide-extension"),
]
