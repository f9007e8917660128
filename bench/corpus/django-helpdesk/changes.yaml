faulty:
  - name: priority-without-migration
    kind: 5xx-valid-input
    does: Adds a column to the model without a migration, so the pages behind the login answer 500.
    edits:
      - {
          file: tickets/models.py,
          find: "    closed =",
          replace: "    priority = models.IntegerField(default=2)\n    closed =",
        }
  - name: class-based-list
    kind: login-dropped
    does: Turns the ticket list into a class-based view without the login mixin.
    edits:
      - {
          file: tickets/views.py,
          find: "import require_POST",
          replace: "import require_POST\nfrom django.views.generic import ListView",
        }
      - file: tickets/views.py
        find: |
          @login_required
          def ticket_list(request):
              return render(request, "list.html", {"tickets": Ticket.objects.order_by("-opened")})
        replace: |
          class TicketList(ListView):
              queryset = Ticket.objects.order_by("-opened")
              template_name = "list.html"
              context_object_name = "tickets"
      - { file: helpdesk/urls.py, find: views.ticket_list, replace: "views.TicketList.as_view()" }
  - name: restyle-close-form
    kind: now-errors
    does: Rewrites the close form without its CSRF token, so closing a ticket answers 403.
    edits:
      - file: tickets/templates/detail.html
        find: '{% csrf_token %}<button type="submit">'
        replace: "<p>Is it solved?</p>\n  <button type=\"submit\" class=\"primary\">"
  - name: security-middleware
    kind: broken-build
    does: Adds a middleware under a wrong name, so the server does not start.
    edits:
      - {
          file: helpdesk/settings.py,
          find: "MIDDLEWARE = [",
          replace: "MIDDLEWARE = [\n    \"django.middleware.security.SecureMiddleware\",",
        }
  - name: standalone-faq
    kind: blank-page
    does: Gives the FAQ a plain layout whose block has another name, so the page is empty.
    edits:
      - file: tickets/templates/plain.html
        content: |
          <!doctype html>
          <html lang="en">
          <meta charset="utf-8">
          <title>Helpdesk</title>
          <main>{% block main %}{% endblock %}</main>
          </html>
      - { file: tickets/templates/faq.html, find: base.html, replace: plain.html }
harmless:
  - name: urgent-tickets
    kind: feature
    does: Adds an urgent flag with its migration.
    edits:
      - {
          file: tickets/models.py,
          find: "    closed =",
          replace: "    urgent = models.BooleanField(default=False)\n    closed =",
        }
      - { file: tickets/forms.py, find: '"description"]', replace: '"description", "urgent"]' }
      - {
          file: tickets/templates/detail.html,
          find: "</h1>",
          replace: "{% if ticket.urgent %} (urgent){% endif %}</h1>",
        }
      - file: tickets/migrations/0002_ticket_urgent.py
        content: |
          from django.db import migrations, models


          class Migration(migrations.Migration):
              dependencies = [("tickets", "0001_initial")]
              operations = [migrations.AddField("ticket", "urgent", models.BooleanField(default=False))]
  - name: require-description
    kind: intended
    does: Asks for a description, and replaces the test that said it was optional.
    edits:
      - {
          file: tickets/forms.py,
          find: "    class Meta:",
          replace: "    description = forms.CharField(widget=forms.Textarea)\n\n    class Meta:",
        }
      - file: tickets/tests.py
        find: "test_description_is_optional(self):\n        self.assertTrue"
        replace: "test_needs_a_description(self):\n        self.assertFalse"
  - name: rename-ticket-urls
    kind: refactor
    does: Moves the tickets' pages under /issues/. All links follow, since they use route names.
    edits:
      - { file: helpdesk/urls.py, find: '"tickets/new/"', replace: '"issues/new/"' }
      - { file: helpdesk/urls.py, find: '"tickets/<int:pk>/"', replace: '"issues/<int:pk>/"' }
      - { file: helpdesk/urls.py, find: '"tickets/<int:pk>/close/"', replace: '"issues/<int:pk>/close/"' }
  - name: bump-django
    kind: dependency
    does: Takes a patch release of Django.
    edits:
      - { file: requirements.txt, find: 5.2.19, replace: 5.2.20 }
