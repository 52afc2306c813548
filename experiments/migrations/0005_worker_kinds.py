from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0004_compiling")]

    operations = [
        migrations.AddField(
            model_name="worker", name="kinds", field=models.TextField(db_default="", default="")
        )
    ]
