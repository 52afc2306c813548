import django.db.models.deletion
from django.db import migrations, models

import experiments.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="experiment",
            name="length_before_extension",
            field=models.JSONField(null=True),
        ),
        migrations.CreateModel(
            name="SavePoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(choices=[("result", "Result"), ("progress", "Progress")], max_length=8),
                ),
                ("generation", models.IntegerField()),
                ("columns", experiments.models.fields.VerbatimJSONField()),
                ("team", models.BinaryField(null=True)),
                ("checkpoint", models.BinaryField()),
                ("recordings", experiments.models.fields.VerbatimJSONField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="save_points",
                        to="experiments.run",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("run", "kind"), name="one_save_point_per_kind")
                ],
            },
        ),
    ]
