from django.contrib.auth.views import LoginView
from django.urls import path

from tickets import views

urlpatterns = [
    path("", views.ticket_list, name="list"),
    path("login/", LoginView.as_view(template_name="form.html", extra_context={"title": "Log in"}), name="login"),
    path("signup/", views.signup, name="signup"),
    path("faq/", views.faq, name="faq"),
    path("tickets/new/", views.new_ticket, name="new"),
    path("tickets/<int:pk>/", views.detail, name="detail"),
    path("tickets/<int:pk>/close/", views.close, name="close"),
]
