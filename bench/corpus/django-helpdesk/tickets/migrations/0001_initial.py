from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    operations = [
        migrations.CreateModel(
            name="Ticket",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.CharField(max_length=120)),
                ("description", models.TextField(blank=True)),
                ("closed", models.BooleanField(default=False)),
                ("opened", models.DateTimeField(auto_now_add=True)),
            ],
        )
    ]
