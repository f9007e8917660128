from django.db import models


class Ticket(models.Model):
    subject = models.CharField(max_length=120)
    description = models.TextField(blank=True)
    closed = models.BooleanField(default=False)
    opened = models.DateTimeField(auto_now_add=True)
