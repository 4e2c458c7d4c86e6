from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Reply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("body", models.TextField(help_text="You can use **bold** and `code`.", max_length=4000)),
                ("posted", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["posted"],
            },
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("body", models.TextField(help_text="You can use **bold** and `code`.", max_length=4000)),
                ("posted", models.DateTimeField(auto_now_add=True)),
                ("title", models.CharField(max_length=120)),
                (
                    "topics",
                    models.CharField(blank=True, help_text="A few words, such as: week2, charts", max_length=100),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
