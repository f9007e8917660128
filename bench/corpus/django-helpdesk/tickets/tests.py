from django.test import TestCase

from .forms import TicketForm


class TicketFormTests(TestCase):
    def test_needs_a_subject(self):
        self.assertFalse(TicketForm({"description": "It is broken"}).is_valid())

    def test_description_is_optional(self):
        self.assertTrue(TicketForm({"subject": "The printer is jammed"}).is_valid())
