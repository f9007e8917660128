from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import UserCreationForm
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from .forms import TicketForm
from .models import Ticket


def signup(request):
    form = UserCreationForm(request.POST or None)
    if form.is_valid():
        login(request, form.save())
        return redirect("list")
    return render(request, "form.html", {"form": form, "title": "Sign up"})


def faq(request):
    return render(request, "faq.html")


@login_required
def ticket_list(request):
    return render(request, "list.html", {"tickets": Ticket.objects.order_by("-opened")})


@login_required
def new_ticket(request):
    form = TicketForm(request.POST or None)
    if form.is_valid():
        return redirect("detail", form.save().pk)
    return render(request, "form.html", {"form": form, "title": "Open ticket"})


@login_required
def detail(request, pk):
    return render(request, "detail.html", {"ticket": get_object_or_404(Ticket, pk=pk)})


@login_required
@require_POST
def close(request, pk):
    ticket = get_object_or_404(Ticket, pk=pk)
    ticket.closed = True
    ticket.save()
    return redirect("detail", pk)
