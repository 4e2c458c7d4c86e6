from django.urls import include, path

urlpatterns = [
    path("", include("catalogue.urls")),
    path("account/", include("people.urls")),
    path("courses/<slug:course>/", include("coursework.urls")),
    path("courses/<slug:course>/forum/", include("forum.urls")),
]
