from django.urls import path, re_path

from draws.public import pages, sharing

urlpatterns = [
    path("l/<slug:slug>/", pages.public, name="public"),
    path("l/<slug:slug>/tv/", pages.tv, name="tv"),
    path("l/<slug:slug>/tv/notices/", pages.tv_notices, name="tv-notices"),
    path("l/<slug:slug>/results/", pages.results, name="results"),
    path("l/<slug:slug>/results.html", pages.results_file, name="results-file"),
    path("l/<slug:slug>/results/<int:number>.png", pages.result_picture, name="result-picture"),
    path("l/<slug:slug>/preview.png", pages.preview_picture, name="preview-picture"),
    re_path(
        r"^l/(?P<slug>[-\w]+)/seals/(?P<seal>[0-9a-f]{64})\.svg$", pages.seal_code, name="seal-code"
    ),
    path("staff/<slug:slug>/share/", sharing.share, name="share"),
    path("staff/<slug:slug>/poster/", sharing.poster, name="poster"),
]
