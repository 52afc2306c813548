from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0003_reinstatements")]

    operations = [
        migrations.AddField(
            model_name="run", name="compiling", field=models.BooleanField(db_default=False, default=False)
        )
    ]
