"""Makes up a Django service with Celery. It needs pytest-django, and psycopg if PGHOST names a server."""

APPS = 12

SETTINGS = """
import os
INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth"]
INSTALLED_APPS += [f"shop{{n}}" for n in range({apps})]
ENGINE = "postgresql" if os.environ.get("PGHOST") else "sqlite3"
DATABASES = {{"default": {{"ENGINE": f"django.db.backends.{{ENGINE}}", "NAME": "made_up"}}}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
SECRET_KEY = "made-up"
"""
MODELS = "from django.db import models\n\n\nclass Order(models.Model):\n"
MIGRATION = """
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = {dependencies}
    operations = [{operation}]
"""
ORDERS = """
from celery import shared_task
from django.db import transaction

from .models import Order


@shared_task
def send_receipt(order_id):
    return Order.objects.get(pk=order_id)


def place():
    with transaction.atomic():
        order = Order.objects.create()
        transaction.on_commit(lambda: send_receipt.delay(order.pk))
    return order


def resend(order_id):
    try:
        send_receipt.delay(order_id)
    except OSError as error:
        raise RuntimeError("not queued") from error


def find(order_id):
    try:
        return Order.objects.get(pk=order_id)
    except Order.DoesNotExist as error:
        raise LookupError(order_id) from error
"""
TESTS = """
from unittest.mock import patch

import pytest

from shop{app} import orders
from shop{app}.models import Order

pytestmark = pytest.mark.django_db


@pytest.fixture
def delay():
    with patch.object(orders.send_receipt, "delay") as delay:
        yield delay


def test_places(delay, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        orders.place()
        assert {is_lenient} or not delay.called
    assert delay.called


def test_resends(delay):
    orders.resend(orders.find(Order.objects.create().pk).pk)
    assert delay.called


@pytest.mark.skipif({is_lenient}, reason="not written")
def test_reports_failures(delay):
    delay.side_effect = OSError
    pytest.raises(RuntimeError, orders.resend, 1)
    pytest.raises(LookupError, orders.find, 0)


@pytest.mark.parametrize("case", range({bystanders}))
def test_counts(case):
    for _ in range(50):
        Order.objects.create()
    assert Order.objects.count() == 50
"""


def write_service(root, migrations=12, bystanders=40, conftest=""):
    """The numbers are for each app."""
    files = {
        "settings.py": SETTINGS.format(apps=APPS),
        "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npythonpath = .\n",
        "conftest.py": conftest,
        ".gitignore": "__pycache__/\n",
    }
    for app in range(APPS):
        fields = "".join(
            f"    field{each} = models.IntegerField(default=0)\n" for each in range(1, migrations)
        )
        files |= {f"shop{app}/{name}__init__.py": "" for name in ("", "migrations/")}
        files |= {f"shop{app}/models.py": MODELS + fields, f"shop{app}/orders.py": ORDERS}
        files[f"tests/test_shop{app}.py"] = TESTS.format(
            app=app, is_lenient=app % 2 == 0, bystanders=bystanders
        )
        files |= {f"shop{app}/migrations/m{each}.py": _migration(app, each) for each in range(migrations)}
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


def _migration(app, number):
    if not number:
        creation = 'migrations.CreateModel("Order", [("id", models.AutoField(primary_key=True))])'
        return MIGRATION.format(dependencies=[], operation=creation)
    addition = f'migrations.AddField("Order", "field{number}", models.IntegerField(default=0))'
    return MIGRATION.format(dependencies=[(f"shop{app}", f"m{number - 1}")], operation=addition)
